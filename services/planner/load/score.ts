import type { Fates, LatencyTarget, LoadStep } from "#proto/capacity";
import { mean, percentile } from "../bench/statistics.ts";
import type { Sample } from "./offer.ts";

/** A generator whose 99th percentile of lag takes this much of the target is measuring itself. */
const mostLagShare = 0.1;

export function fateOf({ outcome, latencyMs }: Sample, target: LatencyTarget): keyof Fates {
  if (!("reply" in outcome)) return outcome.status === 429 ? "shed" : "failed";
  const { source, reason, calls } = outcome.reply;
  if (reason === "busy") return "shed";
  if (reason === "superseded") return "superseded";
  if (reason === "unavailable" || reason === "tier-off") return "failed";
  if (reason === "deadline" || latencyMs > target.latencyMs) return "late";
  if (calls.length > 0) return "useful";
  return source === "none" && reason !== "retry" ? "skipped" : "remainder";
}

export const rounded = (value: number): number => Number(value.toPrecision(4));

function percentiles(values: number[]): LoadStep["latencyMs"] {
  const at = (percent: number): number => rounded(percentile(values, percent));
  return values.length === 0 ? null : { p50: at(50), p95: at(95), p99: at(99) };
}

const callsOf = ({ outcome }: Sample) => ("reply" in outcome ? outcome.reply.calls : []);

export function scoreStep(samples: readonly Sample[], seconds: number, target: LatencyTarget): LoadStep {
  const groups: Record<keyof Fates, Sample[]> = {
    useful: [],
    remainder: [],
    skipped: [],
    late: [],
    shed: [],
    superseded: [],
    failed: [],
  };
  for (const sample of samples) groups[fateOf(sample, target)].push(sample);
  const { useful, remainder, skipped, late, shed, failed } = groups;
  const usefulShare = useful.length / Math.max(1, samples.length - remainder.length - skipped.length);
  const lagMs = percentiles(samples.map((sample) => sample.lagMs));
  const calls = useful.flatMap(callsOf);
  const meanOf = (name: "promptTokens" | "cachedTokens" | "outputTokens"): number =>
    rounded(mean(calls.map((call) => call[name])));
  const failure = failed[0]?.outcome;
  return {
    offeredPerSecond: rounded(samples.length / seconds),
    usefulPerSecond: rounded(useful.length / seconds),
    seconds,
    developers: new Set(samples.map(({ developer }) => developer)).size,
    fates: Object.fromEntries(Object.entries(groups).map(([fate, { length }]) => [fate, length])) as Fates,
    usefulShare: rounded(usefulShare),
    workerShare: rounded(samples.filter((each) => callsOf(each).length > 0).length / (samples.length || 1)),
    latencyMs: percentiles([...useful, ...late].map(({ latencyMs }) => latencyMs)),
    shedMs: percentiles(shed.map(({ latencyMs }) => latencyMs)),
    lagMs,
    generatorBehind: (lagMs?.p99 ?? 0) > mostLagShare * target.latencyMs,
    tokens:
      calls.length === 0
        ? null
        : { prompt: meanOf("promptTokens"), cached: meanOf("cachedTokens"), output: meanOf("outputTokens") },
    met: usefulShare >= target.share,
    ...(failure && { firstFailure: "reply" in failure ? failure.reply.reason : failure.problem }),
  };
}
