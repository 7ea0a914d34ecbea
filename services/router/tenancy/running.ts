/** One tenant's work under way, so that all of it can be ended at once. */
export class Running {
  readonly #work = new Map<AbortController, Promise<unknown>>();

  async run<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
    try {
      const result = work(controller.signal);
      this.#work.set(controller, result);
      return await result;
    } finally {
      this.#work.delete(controller);
      signal.removeEventListener("abort", abort);
    }
  }

  /** Resolves once it has ended. */
  async abort(): Promise<void> {
    for (const controller of this.#work.keys()) controller.abort();
    await Promise.allSettled(this.#work.values());
  }
}
