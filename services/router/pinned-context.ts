import type { Context } from "#proto/assembler";

/** Long enough that the developer has probably stopped to think, and the new prompt can be computed unnoticed. */
export const idleMs = 5000;

/**
 * A document's snippets. They stand first in the prompt, so changing them costs the whole cache.
 * They are copied, because a slice would keep the whole request in memory.
 */
export class PinnedContext {
  #context: Context = { snippets: [] };
  #timer: NodeJS.Timeout | undefined;
  #refreshing: AbortController | undefined;

  /** Keystrokes keep the snippets there are; any other request takes new ones. */
  async choose(keystroke: boolean, assemble: () => Promise<Context>): Promise<Context> {
    this.stopRefreshing();
    if (!keystroke || this.#context.snippets.length === 0) this.#context = structuredClone(await assemble());
    return this.#context;
  }

  /** Once the developer is idle, takes the newest snippets and, if they differ, has the cache filled for them. */
  refreshWhenIdle(
    assemble: (signal: AbortSignal) => Promise<Context>,
    warmUp: (context: Context, signal: AbortSignal) => Promise<unknown>,
  ): void {
    this.stopRefreshing();
    const refresh = async (signal: AbortSignal): Promise<void> => {
      const context = await assemble(signal);
      if (signal.aborted || JSON.stringify(context.snippets) === JSON.stringify(this.#context.snippets))
        return;
      this.#context = structuredClone(context);
      await warmUp(context, signal);
    };
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#refreshing = new AbortController();
      // Nobody waits for this, and a lasting fault shows itself to the next request.
      refresh(this.#refreshing.signal).catch(() => {});
    }, idleMs).unref();
  }

  /** The developer is still typing. */
  postponeRefresh(): void {
    this.#timer?.refresh();
  }

  stopRefreshing(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#refreshing?.abort();
    this.#refreshing = undefined;
  }
}
