import type { Context } from "#proto/assembler";
import type { Clock } from "#proto/clock";

/** Long enough that the developer has probably stopped to think, and the new prompt can be computed unnoticed. */
export const idleMs = 5000;

/**
 * A document's snippets. They stand first in the prompt, so changing them costs the whole cache.
 * They are copied, because a slice would keep the whole request in memory.
 */
export class PinnedContext {
  readonly #clock: Clock;
  #context: Context = { snippets: [] };
  #pinned = false;
  /** Counts choices and releases, so that a slow assembly cannot undo a later one. */
  #turn = 0;
  #idle: { refresh: () => Promise<void>; cancel: () => void } | undefined;
  #refreshing: AbortController | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get pinned(): boolean {
    return this.#pinned;
  }

  get empty(): boolean {
    return this.#context.snippets.length === 0;
  }

  get lacksIndex(): boolean {
    return this.#context.indexProblem !== undefined;
  }

  /** The next choice takes new snippets, however many requests are answered from memory before it. */
  release(): void {
    this.#pinned = false;
    this.#turn++;
    this.stopRefreshing();
  }

  /** Having no snippets is kept too, unless it was for want of the index. */
  async choose(keep: boolean, assemble: () => Promise<Context>): Promise<Context> {
    this.stopRefreshing();
    if (keep && this.#pinned && !(this.empty && this.lacksIndex)) return this.#context;
    const turn = ++this.#turn;
    const context = structuredClone(await assemble());
    if (turn === this.#turn) {
      this.#context = context;
      this.#pinned = true;
    }
    return context;
  }

  /** Once the developer is idle, takes the newest snippets and, if they differ, has the cache filled for them. */
  refreshWhenIdle(
    assemble: (signal: AbortSignal) => Promise<Context>,
    warmUp: (context: Context, signal: AbortSignal) => Promise<unknown>,
  ): void {
    this.stopRefreshing();
    const refresh = async (signal: AbortSignal): Promise<void> => {
      const context = await assemble(signal);
      // A passing fault of the index must not cost the snippets that it gave before.
      if (signal.aborted || (context.indexProblem !== undefined && !this.lacksIndex)) return;
      const same = JSON.stringify(context.snippets) === JSON.stringify(this.#context.snippets);
      this.#context = structuredClone(context);
      if (!same) await warmUp(context, signal);
    };
    this.#whenIdle(() => {
      this.#idle = undefined;
      this.#refreshing = new AbortController();
      // No request waits for this, and a lasting fault shows itself to the next one.
      return refresh(this.#refreshing.signal).catch(() => {});
    });
  }

  /** The developer is still typing. */
  postponeRefresh(): void {
    if (this.#idle) this.#whenIdle(this.#idle.refresh);
  }

  stopRefreshing(): void {
    this.#idle?.cancel();
    this.#idle = undefined;
    this.#refreshing?.abort();
    this.#refreshing = undefined;
  }

  #whenIdle(refresh: () => Promise<void>): void {
    this.#idle?.cancel();
    this.#idle = { refresh, cancel: this.#clock.after(idleMs, refresh) };
  }
}
