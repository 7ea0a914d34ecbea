import {
  type CapacityProfile,
  capacityProfileVersion,
  isTestEngine,
  type LatencyTarget,
  type LoadStep,
} from "#proto/capacity";
import type { Tier } from "#proto/completion";
import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";
import type { ModelFacts } from "#proto/pool";
import { percentile } from "../bench/statistics.ts";
import { seededRandom } from "../bench/workload/random.ts";
import { type Excerpt, peakToMean, scaleArrivals } from "./arrivals.ts";
import type { Script } from "./keystrokes.ts";
import { offer, type Rig, warmUp } from "./offer.ts";
import { awaitTiers } from "./readiness.ts";
import { rounded, scoreStep } from "./score.ts";
import { searchCapacity } from "./search.ts";
import { createSender } from "./sender.ts";
import { Team } from "./team.ts";
import { curveText, stepLine } from "./text.ts";

export type Load = {
  url: string;
  /** One for each developer. */
  keys: (string | undefined)[];
  areKeysNew: boolean;
  scripts: Script[];
  traceName: string;
  excerpt: Excerpt;
  target: LatencyTarget;
  seed: number;
  progress(line: string): void;
  signal?: AbortSignal | undefined;
};

type Arrivals = CapacityProfile["arrivals"];
/** One rate, which says nothing of capacity. */
export type FixedRun = { models: string[]; testEngine: boolean; arrivals: Arrivals } & {
  target: LatencyTarget;
  step: LoadStep;
};

/** Fewer requests in a step could meet or miss the target by chance. */
const leastStepRequests = 20;
export const mostStepRequests = 1_000_000;

const describeArrivals = ({ traceName, excerpt }: Load): Arrivals => ({
  trace: traceName,
  startSeconds: excerpt.startMs / 1000,
  seconds: excerpt.lengthMs / 1000,
  peakToMean: rounded(peakToMean(excerpt)),
});

async function withRig<T>(
  load: Load,
  tier: Tier | undefined,
  use: (rig: Rig, models: ModelFacts[]) => Promise<T>,
): Promise<T> {
  const { url, keys, signal, target } = load;
  const tiers = await awaitTiers({ url, key: keys.at(-1), isNewKey: load.areKeysNew, signal }, tier);
  const models = (tier ? [tiers[tier]] : [tiers.small, tiers.large]).flatMap(({ model }) => model ?? []);
  const sender = createSender([url]);
  signal?.addEventListener("abort", sender.close);
  // An editor's deadline and not the target, so that the curve shows how late the late ones are.
  const shape = {
    deadlineMs: Math.max(limits.typingDeadlineMs, target.latencyMs),
    overrides: tier && { tier },
  };
  try {
    const rig = { team: new Team(keys, load.scripts), sender, shape, signal };
    for (const { outcome } of await warmUp(rig, 0)) {
      if ("problem" in outcome && outcome.status !== 429)
        throw new TandemError("peer-unavailable", `A completion failed before any load: ${outcome.problem}`);
    }
    return await use(rig, models);
  } finally {
    sender.close();
  }
}

async function runStep(load: Load, rig: Rig, perSecond: number): Promise<LoadStep> {
  const timesMs = scaleArrivals(load.excerpt, perSecond, seededRandom(load.seed, "arrivals"));
  await warmUp(rig, perSecond);
  const samples = await offer(rig, timesMs, perSecond);
  load.signal?.throwIfAborted();
  const step = scoreStep(samples, load.excerpt.lengthMs / 1000, load.target);
  load.progress(stepLine(step));
  return step;
}

/** With no `tier`, requests go through the cascade as an editor's do. */
export function holdRate(load: Load, perSecond: number, tier: Tier | undefined): Promise<FixedRun> {
  return withRig(load, tier, async (rig, facts) => {
    const models = facts.map(({ name }) => name);
    const run = { models, testEngine: models.some(isTestEngine), arrivals: describeArrivals(load) };
    return { ...run, target: load.target, step: await runStep(load, rig, perSecond) };
  });
}

export function measureCapacity(
  load: Load,
  setup: Pick<CapacityProfile, "tier" | "workers" | "hardware"> & { mostRate: number },
): Promise<CapacityProfile> {
  const { tier, workers, hardware } = setup;
  return withRig(load, tier, async (rig, [model]) => {
    const arrivals = describeArrivals(load);
    const warmTimesMs = (await warmUp(rig, 0)).map(({ ms }) => ms);
    const { curve, best, limitedBy } = await searchCapacity((rate) => runStep(load, rig, rate), {
      // The rate whose bursts the workers could just serve one request at a time.
      startRate: (1000 * workers) / percentile(warmTimesMs, 50) / arrivals.peakToMean,
      leastRate: leastStepRequests / arrivals.seconds,
      mostRate: Math.min(setup.mostRate, mostStepRequests / arrivals.seconds),
    });
    if (!best?.tokens) {
      const advice = "Raise --target-ms, or --seconds so that slower rates can be tried.";
      throw new TandemError("not-ready", `No rate met the target. ${advice}\n\n${curveText(curve)}`);
    }
    return {
      version: capacityProfileVersion,
      measuredAt: new Date().toISOString(),
      tier,
      model: model?.name ?? "unknown",
      device: model?.device ?? "unknown",
      hardware,
      testEngine: isTestEngine(model?.name ?? ""),
      workers,
      target: load.target,
      requestsPerSecondPerWorker: rounded(best.usefulPerSecond / workers),
      limitedBy,
      tokens: best.tokens,
      arrivals,
      curve,
    };
  });
}
