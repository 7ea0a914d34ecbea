import { type Draft, type Drafter, noDraft } from "../drafts/drafter.ts";
import type { Engine, PassPart } from "../engines/engine.ts";
import { sharedLength } from "../prompt/window.ts";
import type { Job } from "./job.ts";
import { planPass, type Share } from "./pass-plan.ts";
import type { Slot, Slots } from "./slots.ts";

export type SchedulerParts = {
  engine: Engine;
  slots: Slots;
  drafter: Drafter;
  chunkTokens: number;
  queueLength: number;
  now(): number;
  /** The engine's state is unknown after a failed pass, so nothing more is run on it. */
  onFault(error: unknown): void;
};

type Running = { job: Job; slot: Slot };
type Turn = Running & { part: PassPart; draft: Draft; prefill: boolean };

const mostDraftTokens = 15;

/** Continuous batching: jobs join and leave between passes, and only then is the engine's cache touched. */
export class Scheduler {
  readonly #parts: SchedulerParts;
  #waiting: Job[] = [];
  #running: Running[] = [];
  #looping = false;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
  }

  canAdmit(): boolean {
    const live = [...this.#waiting, ...this.#running.map(({ job }) => job)].filter((job) => !job.finished);
    return live.length < this.#parts.engine.slots + this.#parts.queueLength;
  }

  admit(job: Job): void {
    this.#waiting.push(job);
    if (!this.#looping) this.#loop().catch(this.#parts.onFault);
  }

  async #loop(): Promise<void> {
    this.#looping = true;
    for (this.#turnOver(); this.#running.length > 0; this.#turnOver()) await this.#pass();
    this.#looping = false;
  }

  /** A finished job leaves its tokens in the slot, so the next request keeps a cancelled one's prefill. */
  #turnOver(): void {
    const { slots } = this.#parts;
    const wanted = this.#waiting.some((job) => !job.finished && !job.spec.warmUp);
    for (const { job, slot } of this.#running) {
      if (wanted && job.spec.warmUp) job.finish("cancelled");
      if (job.finished) slots.release(slot);
    }
    this.#running = this.#running.filter(({ job }) => !job.finished);
    this.#waiting = this.#waiting.filter((job) => {
      if (job.finished) return false;
      const slot = slots.take(job.spec.document);
      if (!slot) return true;
      const { tokens } = job.spec.generation;
      // The last token is always computed, because its logits are not kept.
      job.work.cachedTokens = Math.min(sharedLength(slot.tokens, tokens), tokens.length - 1);
      slots.truncate(slot, job.work.cachedTokens);
      this.#running.push({ job, slot });
      return false;
    });
  }

  async #pass(): Promise<void> {
    const { engine, chunkTokens, now } = this.#parts;
    const awaited = this.#running.filter(({ job }) => !job.spec.warmUp);
    const demands = (awaited.length > 0 ? awaited : this.#running.slice(0, 1)).map((running) => ({
      job: running,
      pending: running.job.spec.generation.tokens.length - running.slot.tokens.length,
    }));
    const turns = this.#addDrafts(planPass(demands, chunkTokens));
    const startMs = now();
    const rows = await engine.run(turns.map(({ part }) => part));
    const passMs = now() - startMs;
    for (const turn of turns) this.#settle(turn, rows.splice(0, turn.part.outputs), passMs);
  }

  #addDrafts(shares: Share<Running>[]): Turn[] {
    const { engine, drafter } = this.#parts;
    let passTokens = shares.reduce((sum, share) => sum + share.tokens, 0);
    let room = Math.min(engine.passTokens - passTokens, engine.passOutputs - shares.length);
    return shares.map(({ job: { job, slot }, tokens, last }) => {
      const { generation, drafting, warmUp } = job.spec;
      const decodes = last && !warmUp;
      const mostTokens = Math.min(mostDraftTokens, room);
      const draft =
        decodes && drafting ? drafter.propose({ ...drafting, generation, passTokens, mostTokens }) : noDraft;
      passTokens += draft.length;
      room -= draft.length;
      const position = slot.tokens.length;
      const part: PassPart = {
        slot: slot.id,
        position,
        tokens: [...generation.tokens.slice(position, position + tokens), ...draftTokens(draft)],
        outputs: decodes ? 1 + draft.length : 0,
      };
      return { job, slot, part, draft, prefill: position < generation.promptLength && draft.length === 0 };
    });
  }

  #settle({ job, slot, part, draft, prefill }: Turn, rows: Float32Array[], passMs: number): void {
    const { slots, drafter, now } = this.#parts;
    const { generation, warmUp } = job.spec;
    const startMs = now();
    slot.tokens.push(...part.tokens);
    if (!job.finished) drafter.learn(draft, job.verify(draftTokens(draft), rows));
    if (draft.length > 0) slots.truncate(slot, sharedLength(slot.tokens, generation.tokens));
    job.work[prefill ? "prefillMs" : "decodeMs"] += passMs + now() - startMs;
    if (!prefill) job.work.decodePasses++;
    if (generation.finish) job.finish(generation.finish);
    else if (warmUp && slot.tokens.length === generation.tokens.length) job.finish("length");
  }
}

const draftTokens = (draft: Draft): number[] =>
  draft.guesses.slice(0, draft.length).map(({ token }) => token);
