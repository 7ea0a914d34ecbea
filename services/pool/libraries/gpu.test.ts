import { expect, test } from "vitest";
import { detectGpu, surveyGpu } from "./gpu.ts";
import { thisHost } from "./host.ts";
import { cuda, fakeHost, intelGraphics, nvidia, type Setup, vulkan } from "./testing/host.ts";

const everything = [...cuda(13), ...cuda(12), ...vulkan];
const radeon = (gigabytes: number) => ({
  vendor: "0x1002",
  mem_info_vram_total: String(gigabytes * 2 ** 30),
});

test.each<[string, Setup, string]>([
  ["CUDA 13", { programs: nvidia(), libraries: everything }, "cuda13"],
  ["only CUDA 12", { programs: nvidia(), libraries: [...cuda(12), ...vulkan] }, "cuda12"],
  ["a driver too old for 13", { programs: nvidia("550.54"), libraries: everything }, "cuda12"],
  ["a card too old for 13", { programs: nvidia("580.65", "6.1"), libraries: everything }, "cuda12"],
  ["a driver and no toolkit", { programs: nvidia(), libraries: vulkan }, "vulkan"],
  ["a driver alone", { programs: nvidia() }, "unusable"],
  ["NVIDIA on Arm", { platform: "linux-arm64", programs: nvidia(), libraries: everything }, "unusable"],
  [
    "CUDA on Windows",
    { platform: "win32-x64", programs: nvidia(), libraries: ["cudart64_12.dll", "cublas64_12.dll"] },
    "cuda12",
  ],
  ["a Radeon", { card: radeon(16), libraries: everything }, "vulkan"],
  ["a virtual machine's display", { card: { vendor: "0x1af4" }, libraries: everything }, "absent"],
  ["libraries and no card", { libraries: everything }, "absent"],
  ["Apple silicon", { platform: "darwin-arm64" }, "metal"],
])("with %s", async (_, setup, expected) => {
  const survey = await surveyGpu(fakeHost(setup));
  expect(survey.state === "usable" ? survey.backend : survey.state).toBe(expected);
});

const windows = (names: string): Setup => ({
  platform: "win32-x64",
  programs: { powershell: names },
  libraries: ["vulkan-1.dll"],
});

test.each<[Setup, object | undefined]>([
  [
    { programs: nvidia(), libraries: everything },
    { kind: "cuda", name: "NVIDIA L4", memoryMb: 23034 },
  ],
  [{ programs: nvidia() }, undefined],
  [
    { card: radeon(16), libraries: vulkan },
    { kind: "vulkan", name: "AMD GPU", memoryMb: 16384 },
  ],
  [{ card: radeon(0.5), libraries: vulkan }, undefined],
  [{ card: intelGraphics, libraries: vulkan }, undefined],
  [
    windows("Intel(R) UHD Graphics 770\r\nAMD Radeon RX 7600"),
    { kind: "vulkan", name: "AMD Radeon RX 7600" },
  ],
  [windows("AMD Radeon(TM) Graphics"), undefined],
])("reports the largest card that is usable and not integrated (%#)", async (setup, gpu) => {
  expect(await detectGpu(fakeHost(setup))).toEqual(gpu);
});

test.runIf(process.platform === "linux")("asks the system's loader which libraries there are", async () => {
  expect(await thisHost.canLoad(["libm.so.6"])).toBe(true);
  expect(await thisHost.canLoad(["libm.so.6", "libabsent.so.1"])).toBe(false);
});
