import type { Host } from "./host.ts";

export type Card = {
  name: string;
  memoryMb?: number | undefined;
  /** Shares the CPU's memory, and so its bandwidth, which is what limits decoding. */
  integrated: boolean;
  nvidia?: { driver: number; computeCapability: number };
};

/** The graphics cards that this process can use, best first. */
export async function findCards(host: Host): Promise<Card[]> {
  const nvidia = await nvidiaCards(host);
  const others = (): Promise<Card[]> =>
    host.platform.startsWith("win32") ? windowsCards(host) : drmCards(host);
  return (nvidia.length > 0 ? nvidia : await others()).sort(
    (a, b) => Number(a.integrated) - Number(b.integrated) || (b.memoryMb ?? 0) - (a.memoryMb ?? 0),
  );
}

async function nvidiaCards(host: Host): Promise<Card[]> {
  const table = await host.run("nvidia-smi", [
    "--query-gpu=name,memory.total,driver_version,compute_cap",
    "--format=csv,noheader,nounits",
  ]);
  return table.split(/\r?\n/).flatMap((row) => {
    const [name, memory, driver, capability] = row.split(", ");
    if (!name || !driver || !capability) return [];
    const nvidia = { driver: Number.parseInt(driver, 10), computeCapability: Number(capability) };
    return [{ name, memoryMb: Number(memory) || undefined, integrated: false, nvidia }];
  });
}

const vendors: Record<string, string> = { "0x1002": "AMD", "0x8086": "Intel", "0x10de": "NVIDIA" };
/** An AMD processor's graphics report the small part of main memory that is set aside for them. */
const carveOutMb = 2048;

async function drmCards(host: Host): Promise<Card[]> {
  const cards: Card[] = [];
  for (const node of await host.list("/dev/dri")) {
    if (!node.startsWith("renderD") || !(await host.canOpen(`/dev/dri/${node}`))) continue;
    const device = `/sys/class/drm/${node}/device`;
    const vendor = vendors[await host.read(`${device}/vendor`)];
    if (!vendor) continue;
    const memoryMb =
      Math.round(Number(await host.read(`${device}/mem_info_vram_total`)) / 2 ** 20) || undefined;
    // Intel's integrated graphics always have this PCI address.
    const integrated =
      vendor === "AMD" ? (memoryMb ?? 0) <= carveOutMb : (await host.target(device)).endsWith(":00:02.0");
    cards.push({
      name: (await host.read(`${device}/product_name`)) || `${vendor} GPU`,
      memoryMb,
      integrated,
    });
  }
  return cards;
}

async function windowsCards(host: Host): Promise<Card[]> {
  const names = await host.run("powershell", [
    "-NoProfile",
    "-Command",
    "(Get-CimInstance Win32_VideoController).Name",
  ]);
  return names
    .split(/\r?\n/)
    .filter((name) => /AMD|Radeon|Intel|NVIDIA/.test(name))
    .map((name) => ({ name, integrated: !/NVIDIA|\b(RX|PRO) |Arc\S* [AB]\d/i.test(name) }));
}
