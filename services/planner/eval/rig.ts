import type { Assembler } from "#proto/assembler";
import type { Clock } from "#proto/clock";
import type { Tier } from "#proto/completion";
import type { GiveUp, ModelFacts, Pool, TokenScore } from "#proto/pool";
import type { Indexes } from "#proto/repositories";
import type { Router } from "#proto/router";
import type { Routing, RoutingTable } from "#proto/routing";
import type { Journal } from "./folder/journal.ts";

export type Layout = "anchored" | "plain";

export type ServedRouter = Router & {
  prepare(file: { path: string; language: string }): Promise<void>;
  close(): void;
};

export type RouterParts = {
  small: Pool;
  large?: Pool | undefined;
  assembler: Assembler;
  indexes: Indexes;
  routing: Routing;
  clock: Clock;
};

/** The services that `tandem serve` runs. An evaluation has no copy of any of them. */
export type Rig = {
  /** Tandem's version, and the markers if the user named them. Both change prompts. */
  version: string;
  fimTokens?: number[] | undefined;
  /** Resolves once both tiers are ready. Without `promptTokens`, the budget is chosen as in serving. */
  startTiers(choice: {
    layout: Layout;
    promptTokens: number | undefined;
  }): Promise<Record<Tier, Pool> & { close(): Promise<void> }>;
  indexes: Indexes;
  createAssembler(indexes: Indexes): Assembler;
  createRouter(parts: RouterParts): ServedRouter;
  shouldGiveUp(rule: GiveUp, text: string, scores: readonly TokenScore[]): boolean;
  findShippedTable(models: Record<Tier, string>): RoutingTable | undefined;
};

/** `identity` names the model and every setting that changes its answers. */
export type RunningTier = { pool: Pool; facts: ModelFacts; identity: string };

/** What each part of an evaluation works with. */
export type Run = {
  rig: Rig;
  tiers: Record<Tier, RunningTier>;
  journal: Journal;
  routing: Routing;
  /** Starts a task of `total` steps, and returns the function to call after each. */
  track(task: string, total: number): () => void;
  signal: AbortSignal;
};
