import { join } from "node:path";
import type { Tier } from "#proto/completion";
import { TandemError } from "#proto/errors";
import type { ModelFacts, Pool } from "#proto/pool";
import { locateLibraries } from "#services/pool/libraries/locate";
import { chooseLargeSpec } from "#services/pool/models/selection";
import type { PoolOptions } from "#services/pool/options";
import { type BackgroundPool, startInBackground } from "#services/pool/process/background";
import { type SupervisedPool, startPool } from "#services/pool/process/supervisor";
import { Arbiter } from "#services/pool/sharing/arbiter";
import { obtainModels, obtainTierModel, openStore } from "./model-source.ts";
import { remoteTier } from "./remote-tier.ts";
import type { Settings } from "./settings/table.ts";
import { say, warn } from "./terminal/output.ts";
import { showProgress } from "./terminal/progress.ts";

export type Tiers = {
  small: Pool;
  large: Pool | undefined;
  /** Resolves once the large tier is ready or has failed its first try. It never rejects. */
  largeSettled: Promise<void>;
  close(): Promise<void>;
};

async function localOptions(
  settings: Settings,
  signal: AbortSignal,
): Promise<Omit<PoolOptions, "tier" | "model">> {
  const { device, registryUrl, threads, cacheMb, promptTokens, queueLength, layout, family, fimTokens } =
    settings;
  const directory = join(settings.dataDir, "libraries");
  const libraryDirs = await locateLibraries(
    { device, directory, registryUrl, onProgress: showProgress(), say },
    signal,
  );
  const tuning = { threads, cacheMb, promptTokens, queueLength, layout, family, fimTokens };
  return { libraryDirs, device, environment: process.env, ...tuning };
}

/** One tier alone. It is `loading` at once, and after a failure it is `down` and keeps trying. */
export function startTier(settings: Settings, tier: Tier, signal: AbortSignal): BackgroundPool {
  if (tier === "large" && settings.large === "none")
    throw new TandemError("invalid-setting", "A pool for the large tier needs a model, but large is none.");
  const pool =
    remoteTier(settings, tier)?.() ??
    startInBackground(
      async (closing) => {
        const options = await localOptions(settings, closing);
        const model = await obtainTierModel(settings, tier, closing);
        closing.throwIfAborted();
        return startPool({ ...options, tier, model }, say, closing);
      },
      (problem) => {
        if (!signal.aborted) warn(`The ${tier} tier is down. ${problem}`);
      },
    );
  return { ...pool, settled: Promise.race([pool.settled, interruption(signal)]) };
}

const interruption = (signal: AbortSignal): Promise<void> =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve())));

/** Resolves once the small tier can complete. The large one is fetched and loaded behind it. */
export async function startTiers(settings: Settings, signal: AbortSignal): Promise<Tiers> {
  // A mistake in the large server's URL or key is found before any download.
  const remoteLarge = remoteTier(settings, "large");
  const remoteSmall = remoteTier(settings, "small");
  if (remoteSmall) {
    const small = await requireReady(remoteSmall(), signal);
    const largeSpec = chooseLargeSpec(settings.large, settings.preset);
    return pair(small, largeSpec === undefined ? undefined : startTier(settings, "large", signal), signal);
  }

  // Libraries come first: a missing GPU should not be found after a download of gigabytes.
  const local = await localOptions(settings, signal);
  const { small: model, largeSpec } = await obtainModels(settings, signal);
  signal.throwIfAborted();

  const sharing = largeSpec !== undefined && !remoteLarge;
  const options = { ...local, tiers: sharing ? 2 : 1 };
  const arbiter = sharing ? new Arbiter() : undefined;
  const small = await startPool({ ...options, tier: "small", model }, say, signal, arbiter);
  if (signal.aborted) await small.close();
  signal.throwIfAborted();
  const matchPromptTokens = (await small.status()).model?.promptTokens;
  if (!sharing) return pair(small, remoteLarge?.(matchPromptTokens), signal);

  const large = startInBackground(
    async (closing) => {
      const model = await openStore(settings, true).ensure(largeSpec, closing);
      closing.throwIfAborted();
      return startPool({ ...options, tier: "large", model, matchPromptTokens }, say, closing, arbiter);
    },
    (problem) => {
      // Ctrl-C reaches a download's process too.
      if (!signal.aborted) warn(`The large tier is down, so the small one answers alone. ${problem}`);
    },
  );
  return pair(small, large, signal);
}

const pair = (small: SupervisedPool, large: BackgroundPool | undefined, signal: AbortSignal): Tiers => ({
  small,
  large,
  largeSettled: Promise.race([large?.settled, interruption(signal)]),
  close: async () => void (await Promise.all([large?.close(), small.close()])),
});

async function requireReady(pool: BackgroundPool, signal: AbortSignal): Promise<BackgroundPool> {
  await Promise.race([pool.settled, interruption(signal)]);
  if ((await pool.status()).state === "ready" && !signal.aborted) return pool;
  await pool.close();
  signal.throwIfAborted();
  throw new TandemError("engine-unavailable", "Nothing can be completed without the small tier's server.");
}

export function describeModel({ name, device, threads, promptTokens, family, engine }: ModelFacts): string {
  const format = family === "none" ? "no fill-in-the-middle markers" : `${family} format`;
  const [place, means] = engine
    ? [`${engine.name} ${engine.version}`, engine.features.join(", ")]
    : [device, `${threads} ${threads === 1 ? "thread" : "threads"}`];
  return `${name} (${format}) on ${place}, with ${means} and prompts of up to ${promptTokens} tokens`;
}
