import { choosePreset, type Machine, presets } from "#services/pool/models/presets";
import { formatBytes } from "#services/pool/models/progress";
import { resolveSpec } from "#services/pool/models/spec";
import { openStore } from "../model-source.ts";
import { completeOnce } from "../one-shot.ts";
import { describeModel } from "../pipeline.ts";
import type { Settings } from "../settings/table.ts";
import type { Verdict } from "./finding.ts";

/** Looks for the model that `serve` would use, without fetching it. `stored` is the one to try. */
export async function judgeModel(
  settings: Settings,
  machine: Machine,
): Promise<Verdict & { stored?: string }> {
  const { small, preset } = settings;
  const spec = small ?? presets[preset ?? choosePreset(machine).name].small;
  const { kind } = await resolveSpec(spec);
  const store = openStore(settings);
  const model = await store.find(spec);
  if (model)
    return {
      state: "ok",
      detail: `${model.name} (${formatBytes(model.bytes)}) at ${model.path}`,
      stored: spec,
    };

  const detail = `${spec} will be ${kind === "hub" ? "fetched" : "converted"} at the first start, or by "tandem models pull"`;
  const canFallBack = !small && !preset && (await store.find(presets.tiny.small));
  if (!canFallBack) return { state: "warning", detail };
  return {
    state: "warning",
    detail: `${detail}; failing that, the tiny preset is on disk`,
    stored: presets.tiny.small,
  };
}

/** Any working model continues a count, so a wrong answer means wrong weights, markers or arithmetic. */
const trial = {
  path: "count.py",
  prefix: "numbers = [1, 2, 3, 4, 5, 6,",
  suffix: "\n",
  lines: "one",
  overrides: { outputTokens: 4 },
} as const;

export async function judgeTrial(settings: Settings, signal: AbortSignal): Promise<Verdict> {
  const { reply, model } = await completeOnce(settings, trial, signal);
  const spentMs = reply.calls.reduce((sum, call) => sum + call.prefillMs + call.decodeMs, 0);
  const detail = `${model ? describeModel(model) : "The model"}, continued "4, 5, 6," with ${JSON.stringify(reply.text)} in ${Math.round(spentMs)} ms`;
  if (reply.text.includes("7")) return { state: "ok", detail };
  return { state: reply.text === "" ? "failed" : "warning", detail };
}
