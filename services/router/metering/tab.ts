import { randomUUID } from "node:crypto";
import type { Call, Tier } from "#proto/completion";
import type { UsageEvent, Work } from "#proto/usage";

export type Payer = Pick<UsageEvent, "tenant" | "user" | "language">;
export type TierWork = Partial<Record<Tier, Work>>;

const noWork: Work = { calls: 0, promptTokens: 0, cachedTokens: 0, outputTokens: 0, engineMs: 0 };

export const tokensOf = ({ promptTokens, outputTokens }: Call): number => promptTokens + outputTokens;

/** The model work that goes in one event. */
export class Tab {
  readonly payer: Payer;
  readonly #emit: (event: UsageEvent) => void;
  #work: TierWork = {};
  #closed = false;

  constructor(payer: Payer, emit: (event: UsageEvent) => void) {
    this.payer = payer;
    this.#emit = emit;
  }

  another(): Tab {
    return new Tab(this.payer, this.#emit);
  }

  /** A call counts as it starts, since it may never come back. One that the pool refuses is taken off again. */
  countCall(tier: Tier, step: 1 | -1): void {
    if (!this.#closed) this.#of(tier).calls += step;
  }

  /** What a call reports after its request has gone is work that nobody waited for. */
  addWork(tier: Tier, call: Call): void {
    const work = this.#of(tier);
    work.promptTokens += call.promptTokens;
    work.cachedTokens += call.cachedTokens;
    work.outputTokens += call.outputTokens;
    work.engineMs += call.prefillMs + call.decodeMs;
    if (this.#closed) this.closeAsWarmUp();
  }

  close(): TierWork {
    const done = Object.entries(this.#work).filter(([, work]) => work.calls > 0 || work.promptTokens > 0);
    this.#work = {};
    this.#closed = true;
    return Object.fromEntries(done);
  }

  closeAsWarmUp(): void {
    const work = this.close();
    if (work.small || work.large)
      this.#emit({ kind: "warm-up", id: `warm-${randomUUID()}`, atMs: Date.now(), ...this.payer, ...work });
  }

  #of(tier: Tier): Work {
    this.#work[tier] ??= { ...noWork };
    return this.#work[tier];
  }
}
