import type { Tier } from "#proto/completion";
import { TandemError } from "#proto/errors";
import type { ModelFacts, Pool } from "#proto/pool";
import { digest } from "./digest.ts";
import type { RunFolder } from "./folder/folder.ts";
import type { Layout, Rig, Run, RunningTier } from "./rig.ts";

export type OpenTiers = { layout: Layout; tiers: Run["tiers"]; close(): Promise<void> };

async function factsOf(tier: Tier, pool: Pool): Promise<ModelFacts> {
  const { state, model, problem } = await pool.status();
  if (state === "ready" && model) return model;
  throw new TandemError(
    "engine-unavailable",
    `The ${tier} tier is ${state}, and both are needed. ${problem ?? ""}`.trim(),
  );
}

/**
 * Starts both tiers with the prompt budget that the folder was begun with. Where a slow large tier would get a
 * shorter prompt than the small one, it gets the same: a run can pin only one budget.
 */
export async function openTiers(
  rig: Rig,
  folder: RunFolder,
  layout: Layout,
  promptTokens = folder.models?.small.promptTokens,
): Promise<OpenTiers> {
  const { small, large, close } = await rig.startTiers({ layout, promptTokens });
  try {
    const measured = { small: await factsOf("small", small), large: await factsOf("large", large) };
    if (promptTokens === undefined && measured.large.promptTokens !== measured.small.promptTokens) {
      await close();
      return await openTiers(rig, folder, layout, measured.small.promptTokens);
    }
    const pinned = folder.pin(measured);
    const running = (tier: Tier, pool: Pool): RunningTier => {
      const facts = pinned[tier];
      const { name, weightsMb, family, promptTokens } = facts;
      const settings = { version: rig.version, layout, fimTokens: rig.fimTokens };
      return { pool, facts, identity: digest({ tier, name, weightsMb, family, promptTokens, ...settings }) };
    };
    return { layout, tiers: { small: running("small", small), large: running("large", large) }, close };
  } catch (error) {
    await close();
    throw error;
  }
}
