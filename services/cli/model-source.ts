import { detectGpu } from "#services/pool/libraries/gpu";
import { measureMachine } from "#services/pool/machine/resources";
import type { Machine } from "#services/pool/models/presets";
import { obtainSmallModel } from "#services/pool/models/selection";
import { type LocalModel, type ModelStore, openModelStore } from "#services/pool/models/store";
import type { Settings } from "./settings/table.ts";
import { say } from "./terminal/output.ts";
import { showProgress } from "./terminal/progress.ts";

export function openStore({ modelsDir, hubUrl, hubToken }: Settings): ModelStore {
  return openModelStore({ directory: modelsDir, hubUrl, hubToken, onProgress: showProgress() });
}

/** What a preset is chosen by. A GPU that may not be used does not count. */
export async function surveyMachine({ device }: Settings): Promise<Machine> {
  const gpu = device === "cpu" ? undefined : await detectGpu();
  return { ...measureMachine(), gpuMemoryMb: gpu?.memoryMb };
}

/** The small tier's model, fetched if need be. */
export async function obtainModel(settings: Settings, signal: AbortSignal): Promise<LocalModel> {
  const { preset, small } = settings;
  const machine = await surveyMachine(settings);
  return obtainSmallModel({ store: openStore(settings), preset, small, machine, say }, signal);
}
