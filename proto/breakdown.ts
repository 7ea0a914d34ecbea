import { z } from "zod";
import { Call, Tier } from "./completion.ts";

/** A call as the router saw it. Without the engine's own account, only `tier`, `finish` and `ms` mean anything. */
export const TimedCall = z.object({
  tier: Tier,
  finish: z.string().describe("How it ended, why it was refused, or `failed`, or `unanswered`."),
  ms: z.number().describe("From asking to the answer."),
  queueMs: z.number(),
  ...Call.pick({
    prefillMs: true,
    decodeMs: true,
    promptTokens: true,
    cachedTokens: true,
    outputTokens: true,
    draftTokens: true,
    acceptedDraftTokens: true,
  }).shape,
});
export type TimedCall = z.infer<typeof TimedCall>;

/** What a router knows of one request's time. */
export const Breakdown = z.object({
  traceId: z.string().optional(),
  traced: z.boolean().describe("Its spans were recorded for export."),
  routerMs: z.number().describe("At the router that did the work. The rest of the latency is forwarding."),
  contextMs: z.number(),
  secondSearchMs: z.number(),
  shared: z.boolean().describe("It waited for the calls of an identical request."),
  calls: z.array(TimedCall),
});
export type Breakdown = z.infer<typeof Breakdown>;

export const Stage = z.object({
  stage: z.enum([
    "forwarding",
    "context",
    "second-search",
    "queue",
    "prefill",
    "decode",
    "transit",
    "refusal",
    "silence",
    "shared",
    "unaccounted",
  ]),
  call: z.int().optional().describe("An index of `calls`."),
  ms: z.number(),
});
export type Stage = z.infer<typeof Stage>;

export const roundMs = (ms: number): number => Math.max(0, Math.round(ms * 100) / 100);

/** What is left of a call's time, beyond the engine's account of it. */
function restOf({ finish, promptTokens, queueMs }: TimedCall): Stage["stage"] {
  if (finish === "busy" || finish === "unavailable" || finish === "failed") return "refusal";
  return promptTokens === 0 && queueMs === 0 ? "silence" : "transit";
}

/** Divides the latency, so that the stages add up to it. Those that took no time are left out. */
export function listStages(latencyMs: number, breakdown: Breakdown): Stage[] {
  const stages: Stage[] = [
    { stage: "forwarding", ms: latencyMs - breakdown.routerMs },
    { stage: "context", ms: breakdown.contextMs },
    { stage: "second-search", ms: breakdown.secondSearchMs },
  ];
  for (const [call, each] of breakdown.calls.entries()) {
    const { ms, queueMs, prefillMs, decodeMs } = each;
    stages.push(
      { stage: "queue", call, ms: queueMs },
      { stage: "prefill", call, ms: prefillMs },
      { stage: "decode", call, ms: decodeMs },
      { stage: restOf(each), call, ms: ms - queueMs - prefillMs - decodeMs },
    );
  }
  const knownMs = stages.reduce((sum, { ms }) => sum + Math.max(0, ms), 0);
  stages.push({ stage: breakdown.shared ? "shared" : "unaccounted", ms: latencyMs - knownMs });
  return stages.map((each) => ({ ...each, ms: roundMs(each.ms) })).filter(({ ms }) => ms >= 0.05);
}

export const formatMs = (ms: number): string => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;

function describeStage({ stage, call = -1 }: Stage, { calls }: Breakdown): string {
  const { tier, finish, promptTokens = 0, cachedTokens = 0, outputTokens } = calls[call] ?? {};
  const sentences: Record<Stage["stage"], string> = {
    forwarding: "forwarding to the router that holds this developer's documents",
    context: "choosing snippets",
    "second-search": "the second search for snippets",
    queue: `waiting in the ${tier} tier's queue`,
    prefill: `the ${tier} tier reading the prompt, with ${cachedTokens} of its ${promptTokens} tokens cached`,
    decode: `the ${tier} tier writing ${outputTokens} ${outputTokens === 1 ? "token" : "tokens"}`,
    transit: `reaching the ${tier} tier and building its prompt, or a pass that was cut short`,
    refusal: `waiting for the ${tier} tier, which ${finish === "failed" ? "failed" : `was ${finish}`}`,
    silence: `waiting for the ${tier} tier, which did not answer`,
    shared: "waiting for an identical request that was under way",
    unaccounted: "the router's own work, or waiting for its CPU",
  };
  return sentences[stage];
}

/** A sentence that names the longest stage. */
export function nameMainCause(latencyMs: number, breakdown: Breakdown): string {
  const [longest] = listStages(latencyMs, breakdown).sort((a, b) => b.ms - a.ms);
  if (!longest) return "It took no measurable time.";
  const part = longest.ms > latencyMs / 2 ? "Most" : "The largest part";
  return `${part} of the time, ${formatMs(longest.ms)} of ${formatMs(latencyMs)}, went to ${describeStage(longest, breakdown)}.`;
}
