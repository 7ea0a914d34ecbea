import { type Card, findCards } from "./cards.ts";
import { type Host, thisHost } from "./host.ts";

export type Backend = "cuda13" | "cuda12" | "vulkan" | "metal";
export type Gpu = { kind: "cuda" | "vulkan" | "metal"; name: string; memoryMb?: number | undefined };

export type GpuSurvey =
  | { state: "absent" }
  | { state: "unusable"; why: string }
  | { state: "usable"; gpu: Gpu; backend: Backend; integrated: boolean };

/** The GPU that an automatic choice of device would use. */
export async function detectGpu(host: Host = thisHost): Promise<Gpu | undefined> {
  const survey = await surveyGpu(host);
  return survey.state === "usable" && !survey.integrated ? survey.gpu : undefined;
}

const surveys = new WeakMap<Host, Promise<GpuSurvey>>();

/** Remembered, since a start asks once for the preset and once for the libraries, and each answer runs programs. */
export function surveyGpu(host: Host): Promise<GpuSurvey> {
  const survey = surveys.get(host) ?? examine(host);
  surveys.set(host, survey);
  return survey;
}

async function examine(host: Host): Promise<GpuSurvey> {
  if (host.platform === "darwin-arm64") {
    return {
      state: "usable",
      gpu: { kind: "metal", name: "Apple silicon" },
      backend: "metal",
      integrated: false,
    };
  }
  const [card] = await findCards(host);
  if (!card) return { state: "absent" };
  const { name, memoryMb, integrated } = card;
  if (host.platform !== "linux-x64" && host.platform !== "win32-x64") {
    return { state: "unusable", why: `libllama has no build for ${name} on ${host.platform}` };
  }
  for (const [backend, libraries] of candidates(card, host.platform === "win32-x64")) {
    if (!(await host.canLoad(libraries))) continue;
    const kind = backend === "vulkan" ? "vulkan" : "cuda";
    return { state: "usable", gpu: { kind, name, memoryMb }, backend, integrated };
  }
  const needs = card.nvidia
    ? "a CUDA 12 or 13 runtime with cuBLAS that suits its driver, or Vulkan"
    : "Vulkan";
  return { state: "unusable", why: `${name} needs ${needs}, which is not installed` };
}

/** The backends that the card supports, fastest first, with the system libraries that each is linked against. */
function* candidates({ nvidia }: Card, windows: boolean): Iterable<[Backend, string[]]> {
  const cuda = (major: number): string[] =>
    ["cudart", "cublas"].map((name) => (windows ? `${name}64_${major}.dll` : `lib${name}.so.${major}`));
  // CUDA 13 dropped the cards before Turing.
  if (nvidia && nvidia.driver >= 580 && nvidia.computeCapability >= 7.5) yield ["cuda13", cuda(13)];
  if (nvidia && nvidia.driver >= 525) yield ["cuda12", cuda(12)];
  yield ["vulkan", [windows ? "vulkan-1.dll" : "libvulkan.so.1"]];
}
