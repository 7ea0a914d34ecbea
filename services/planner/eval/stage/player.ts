import type { Caller } from "#proto/caller";
import type { CompletionReply, CompletionRequest, Tier } from "#proto/completion";
import { limits } from "#proto/limits";
import type { Pool } from "#proto/pool";
import type { Routing } from "#proto/routing";
import { extentOf, type Place, requestAt } from "../attempt.ts";
import type { Stretch } from "../case.ts";
import type { Run, ServedRouter } from "../rig.ts";
import { StillClock } from "./clocks.ts";
import type { Stage } from "./stage.ts";

/** How one arm differs from the run's own routing. */
export type Variant = {
  routing?: Partial<Routing>;
  /** This tier alone. */
  tier?: Tier;
  secondTry?: boolean;
  explain?: boolean;
  /** Variants whose prompts start differently name different KV caches, so as not to evict each other. */
  cache?: string;
};

export type Pools = Record<Tier, Pool & { fault: unknown }>;

/** Long enough that the last suggestion's fate is unknown: the developer did not type against it. */
export const betweenCasesMs = 120_000;
/** The median time that Copilot's users took to reject a suggestion. */
export const rejectionMs = 2_000;

/** One arm's router, with time to spare for every request. */
export class Player {
  readonly #clock = new StillClock();
  readonly #router: ServedRouter;
  readonly #variant: Variant;
  readonly #pools: Pools;
  readonly #signal: AbortSignal;

  constructor(run: Run, stage: Stage, pools: Pools, variant: Variant) {
    this.#router = run.rig.createRouter({
      ...pools,
      assembler: stage.sharedAssembler,
      indexes: stage.indexes,
      routing: { ...run.routing, ...variant.routing },
      clock: this.#clock,
    });
    this.#variant = variant;
    this.#pools = pools;
    this.#signal = run.signal;
  }

  async ask(stretch: Stretch, caller: Caller, place: Place, afterMs: number): Promise<CompletionReply> {
    const { tier, explain } = this.#variant;
    const request: CompletionRequest = {
      ...requestAt(stretch, place),
      lines: extentOf(place.target),
      deadlineMs: limits.maxDeadlineMs,
      explain,
      overrides: tier && { tier },
    };
    await this.#router.prepare(stretch);
    this.#clock.advance(afterMs);
    const reply = await this.#router.complete({ ...request, caller }, this.#signal);
    this.#signal.throwIfAborted();
    const fault = this.#pools.small.fault ?? this.#pools.large.fault;
    if (fault) throw fault;
    return reply;
  }

  close(): void {
    this.#router.close();
  }
}
