import type { Host } from "../host.ts";

export type Setup = {
  platform?: string;
  /** What each program prints. */
  programs?: Record<string, string>;
  /** Files under /sys/class/drm/renderD128/device, and as `address` where that link leads. */
  card?: Record<string, string>;
  libraries?: string[];
};

export function fakeHost({ platform = "linux-x64", programs = {}, card, libraries = [] }: Setup): Host {
  return {
    platform,
    run: async (command) => programs[command] ?? "",
    read: async (path) => card?.[path.replace("/sys/class/drm/renderD128/device/", "")] ?? "",
    list: async () => (card ? ["card0", "renderD128"] : []),
    target: async () => `/sys/devices/pci0000:00/${card?.address}`,
    canOpen: async () => true,
    canLoad: async (names) => names.every((name) => libraries.includes(name)),
  };
}

export const nvidia = (driver = "580.65.06", capability = "8.9") => ({
  "nvidia-smi": `NVIDIA T400, 2048, ${driver}, 7.5\r\nNVIDIA L4, 23034, ${driver}, ${capability}`,
});
export const cuda = (major: number): string[] => [`libcudart.so.${major}`, `libcublas.so.${major}`];
export const vulkan = ["libvulkan.so.1"];
export const intelGraphics = { vendor: "0x8086", address: "0000:00:02.0" };
