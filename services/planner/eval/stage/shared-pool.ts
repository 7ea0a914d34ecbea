import { randomUUID } from "node:crypto";
import { localCaller } from "#proto/caller";
import { limits } from "#proto/limits";
import type { Generated, GenerateRequest, Pool, TierStatus } from "#proto/pool";
import { digest } from "../digest.ts";
import type { Run, RunningTier } from "../rig.ts";
import { giveUpOn } from "./giving-up.ts";
import { insist, toWarmUp } from "./insistence.ts";

/** Everything in a request that changes its answer. Drafts change speed only, and giving up comes afterwards. */
function keyOf(identity: string, request: GenerateRequest): string {
  const { caller, document, drafts, handoff, giveUp, deadlineMs, explain, ...asked } = request;
  return digest({ identity, ...asked, lateSnippets: asked.lateSnippets ?? [] });
}

/** Makes each distinct call once, for all arms and all runs in a folder, in one KV cache a stretch. */
export class SharedPool implements Pool {
  /** A router falls back when a tier throws, so whoever scores its answers must look here. */
  fault: unknown;
  readonly #tier: RunningTier;
  readonly #run: Pick<Run, "journal" | "rig">;
  #document = randomUUID();
  #answers = new Map<string, Generated>();
  /** This stretch's requests that an earlier run answered, and that the pool has therefore not seen. */
  #unseen: GenerateRequest[] = [];

  constructor(tier: RunningTier, run: Pick<Run, "journal" | "rig">) {
    this.#tier = tier;
    this.#run = run;
  }

  beginStretch(): void {
    this.#document = randomUUID();
    this.#answers = new Map();
    this.#unseen = [];
  }

  async generate(request: GenerateRequest, signal: AbortSignal): Promise<Generated> {
    const key = keyOf(this.#tier.identity, request);
    try {
      const answer = this.#answers.get(key) ?? (await this.#obtain(key, request, signal));
      if (answer.finish !== "cancelled") this.#answers.set(key, answer);
      return structuredClone(giveUpOn(answer, request.giveUp, this.#run.rig.shouldGiveUp));
    } catch (error) {
      this.fault ??= error;
      throw error;
    }
  }

  async status(): Promise<TierStatus> {
    return { state: "ready", model: this.#tier.facts };
  }

  async #obtain(key: string, asked: GenerateRequest, signal: AbortSignal): Promise<Generated> {
    const request = {
      ...asked,
      caller: localCaller,
      document: this.#document,
      giveUp: undefined,
      deadlineMs: limits.maxDeadlineMs,
      explain: false,
    };
    const kept = this.#run.journal.get<Generated>(key);
    if (kept) {
      this.#unseen.push(request);
      return kept;
    }
    // Where a prompt's window starts depends on the document's earlier prompts. Building them takes no time.
    for (const earlier of this.#unseen.splice(0))
      await this.#tier.pool.generate({ ...toWarmUp(earlier), deadlineMs: 0 }, signal);

    const answer = await this.#call(request, signal);
    if (answer.finish !== "cancelled" && answer.finish !== "deadline") this.#run.journal.put(key, answer);
    return answer;
  }

  /** A prompt that has room for none of its late snippets is the same as one without, which may be answered already. */
  async #call(request: GenerateRequest, signal: AbortSignal): Promise<Generated> {
    const { pool, identity } = this.#tier;
    const without = this.#answers.get(keyOf(identity, { ...request, lateSnippets: [] }));
    if (!without) return insist(pool, request, signal);
    const read = await insist(pool, toWarmUp(request), signal);
    if (read.lateSnippetsUsed === 0 && read.finish !== "cancelled")
      return { ...without, lateSnippetsUsed: 0 };
    const answer = await insist(pool, request, signal);
    return { ...answer, call: { ...answer.call, prefillMs: answer.call.prefillMs + read.call.prefillMs } };
  }
}
