import type { ModelFacts, Pool } from "#proto/pool";
import { measureSpeed } from "./calibration.ts";
import { Documents } from "./documents.ts";
import { passMs } from "./drafts/pass-costs.ts";
import type { Engine } from "./engines/engine.ts";
import { RecentUse } from "./fairness/recent-use.ts";
import type { PoolOptions } from "./options.ts";
import { createGenerate } from "./pool.ts";
import { snippetBudget } from "./prompt/document-prompt.ts";
import { chooseTemplate } from "./prompt/template.ts";
import { Tokenizer } from "./prompt/tokenizer.ts";
import { keptLogitsBytes } from "./scheduling/kept-logits.ts";
import { Queue } from "./scheduling/queue.ts";
import { Scheduler } from "./scheduling/scheduler.ts";
import { Slots } from "./scheduling/slots.ts";
import { type Cores, ownCores } from "./sharing/cores.ts";
import { chunkTokens, lateBudget, promptBudget } from "./sizing.ts";

export type AssemblyOptions = Pick<
  PoolOptions,
  "tier" | "layout" | "family" | "fimTokens" | "promptTokens" | "matchPromptTokens" | "queueLength"
> & {
  parkingBytes: number;
  /** Set when another tier computes on the same cores. */
  cores?: Cores | undefined;
  now(): number;
  onFault(error: unknown): void;
};

export type AssembledPool = Required<Pick<Pool, "generate" | "forget">> & {
  facts: Pick<
    ModelFacts,
    "family" | "promptTokens" | "snippetTokens" | "slots" | "prefillTokensPerSecond" | "stepMs"
  >;
};

const defaultQueueLength = 64;

/** Recognises the model's prompt format, measures its speed, and builds a pool around the engine. */
export async function assemblePool(engine: Engine, options: AssemblyOptions): Promise<AssembledPool> {
  const { tier, layout, now, onFault, cores = ownCores } = options;
  const background = tier === "large" && cores !== ownCores;
  const template = chooseTemplate(engine.vocabulary, options);
  const tokenizer = new Tokenizer(engine.vocabulary, Object.values(template.markers).flat());
  const { prefillTokensPerSecond, passCosts } = await measureSpeed(engine, { now, cores, background });
  const budget =
    options.promptTokens ??
    promptBudget(prefillTokensPerSecond, engine.slotTokens, options.matchPromptTokens);
  const queue = new Queue({
    slots: engine.slots,
    queueLength: options.queueLength ?? defaultQueueLength,
    tenantUse: cores.tenantUse ?? new RecentUse(now),
    now,
  });
  const parkingBytes = options.parkingBytes - engine.slots * keptLogitsBytes(tokenizer.pieces.length);
  const scheduler = new Scheduler({
    engine,
    cores,
    queue,
    slots: new Slots(engine, parkingBytes, now),
    rules: {
      chunkTokens: chunkTokens(prefillTokensPerSecond, engine.passTokens, background),
      jointCosts: engine.joinsSlots ? passCosts : undefined,
    },
    now,
    onFault,
  });
  const format = {
    tokenizer,
    template,
    layout,
    budget,
    slotTokens: engine.slotTokens,
    lateTokens: lateBudget(prefillTokensPerSecond),
  };
  const documents = new Documents(format, passCosts, now);
  return {
    generate: createGenerate({ tier, format, documents, queue, scheduler, now }),
    forget({ tenant }) {
      documents.forget(tenant);
      return scheduler.forget(tenant);
    },
    facts: {
      family: template.name,
      promptTokens: budget,
      snippetTokens: snippetBudget(budget),
      slots: engine.slots,
      prefillTokensPerSecond: Math.round(prefillTokensPerSecond),
      stepMs: Number(passMs(passCosts, 1).toFixed(1)),
    },
  };
}
