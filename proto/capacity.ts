import { z } from "zod";
import { Tier } from "./completion.ts";

const Count = z.int().min(0);
const Rate = z.number().min(0);

/** What became of each request. They add up to those offered. */
export const Fates = z.object({
  useful: Count.describe("A model finished its answer within the target, even if it had nothing to suggest."),
  remainder: Count.describe("Answered in time from an earlier suggestion."),
  skipped: Count.describe("Answered in time with no model, as no place for a suggestion."),
  late: Count.describe("Answered after the target, or cut short by its deadline."),
  shed: Count.describe("Refused by a full queue or a tenant's limit."),
  superseded: Count.describe("Replaced by the same developer's next keystroke."),
  failed: Count.describe("An error, no answer, or no worker."),
});
export type Fates = z.infer<typeof Fates>;

export const LatencyTarget = z.object({
  latencyMs: z.number().positive(),
  share: z
    .number()
    .positive()
    .max(1)
    .describe("Of the requests that need a model, those that must be useful."),
});
export type LatencyTarget = z.infer<typeof LatencyTarget>;

const Percentiles = z.object({ p50: z.number(), p95: z.number(), p99: z.number() });

const TokenMeans = z.object({ prompt: Rate, cached: Rate, output: Rate });

/** One rate, held for a while. Rates are those of all workers together. */
export const LoadStep = z.object({
  offeredPerSecond: Rate,
  usefulPerSecond: Rate,
  seconds: z.number().positive(),
  developers: Count,
  fates: Fates,
  usefulShare: z.number().min(0).max(1).describe("Of the requests that needed a model."),
  workerShare: z.number().min(0).max(1).describe("Of all requests, those whose reply lists a model call."),
  latencyMs: Percentiles.nullable().describe("Of useful and late requests, from their scheduled arrival."),
  shedMs: Percentiles.nullable().describe("The time to a refusal."),
  lagMs: Percentiles.nullable().describe(
    "How late the generator sent requests. It is part of their latency.",
  ),
  generatorBehind: z.boolean(),
  tokens: TokenMeans.nullable().describe("Means over the calls of useful requests."),
  met: z.boolean(),
  firstFailure: z.string().optional(),
});
export type LoadStep = z.infer<typeof LoadStep>;

export const capacityProfileVersion = 1;

/** What `tandem bench load` finds for one tier's model on one kind of hardware. */
export const CapacityProfile = z.object({
  version: z.literal(capacityProfileVersion),
  measuredAt: z.iso.datetime(),
  tier: Tier,
  model: z.string(),
  device: z.string(),
  hardware: z.string(),
  testEngine: z.boolean().describe("The engine computed nothing, so the rate says nothing of any model."),
  workers: z.int().min(1),
  target: LatencyTarget,
  requestsPerSecondPerWorker: z
    .number()
    .positive()
    .describe("Useful ones, at the fastest step that met the target."),
  limitedBy: z
    .enum(["workers", "generator", "errors", "most-rate"])
    .describe("What ended the search. With any but `workers`, the rate is a lower bound."),
  tokens: TokenMeans.describe("Of a call, at that step."),
  arrivals: z.object({
    trace: z.string(),
    startSeconds: Rate.describe("Where in the trace the replayed stretch starts."),
    seconds: z.number().positive(),
    peakToMean: Rate.describe("The stretch's busiest second over its mean. The rate allows for such bursts."),
  }),
  curve: z.array(LoadStep).min(1).describe("The slowest first."),
});
export type CapacityProfile = z.infer<typeof CapacityProfile>;

export const isTestEngine = (modelName: string): boolean => modelName.startsWith("test-engine");
