import { type ErrorCode, TandemError } from "#proto/errors";
import { choosePreset, type Machine, presetNames, presets } from "./presets.ts";
import type { LocalModel, ModelStore } from "./store.ts";

export type Selection = {
  store: ModelStore;
  preset?: string | undefined;
  /** Takes the place of the preset's small model. */
  small?: string | undefined;
  machine: Machine;
  say: (message: string) => void;
};

const hubFaults: ErrorCode[] = ["hub-refused", "hub-unreachable", "model-missing"];

/** Only a choice that Tandem made itself may fall back: what the user named is served, or is an error. */
export async function obtainSmallModel(selection: Selection, signal?: AbortSignal): Promise<LocalModel> {
  const { store, preset, small, machine, say } = selection;
  const named = presetNames.find((name) => name === preset);
  if (preset !== undefined && !named) {
    throw new TandemError(
      "invalid-setting",
      `There is no preset "${preset}". Choose ${presetNames.join(", ")}.`,
    );
  }
  if (small !== undefined) return store.ensure(small, signal);
  if (named) {
    say(`Using the ${named} preset: ${presets[named].small}`);
    return store.ensure(presets[named].small, signal);
  }

  const { name, why } = choosePreset(machine);
  say(`Chose the ${name} preset, because ${why}. --preset picks another.`);
  let outcome = await attempt(store, presets[name].small, signal);
  if (outcome instanceof TandemError && name !== "tiny") {
    say(`The ${name} preset is unavailable, so falling back to the tiny preset. ${outcome.message}`);
    outcome = await attempt(store, presets.tiny.small, signal);
  }
  if (!(outcome instanceof TandemError)) return outcome;

  // Free memory differs from one start to the next, and that must not stop an offline machine that has a model.
  for (const other of presetNames.toReversed()) {
    const stored = await store.find(presets[other].small);
    if (!stored) continue;
    say(`The tiny preset is unavailable, so using the ${other} preset, which is on disk. ${outcome.message}`);
    return stored;
  }
  throw outcome;
}

async function attempt(
  store: ModelStore,
  spec: string,
  signal?: AbortSignal,
): Promise<LocalModel | TandemError> {
  try {
    return await store.ensure(spec, signal);
  } catch (error) {
    if (error instanceof TandemError && hubFaults.includes(error.code)) return error;
    throw error;
  }
}
