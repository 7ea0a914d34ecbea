import { timing } from "./timing.ts";

/** One timer for all the calls of a process, and a clock that stands still while the process does. */
export class Pulse {
  readonly #listeners = new Set<() => void>();
  readonly #timer = setInterval(() => this.#beat(), timing.pulseMs).unref();
  #lastMs = performance.now();
  #awakeMs = 0;
  #stalls = 0;

  /** Peers' silence is measured by this, so that a process which could not listen blames nobody. */
  get awakeMs(): number {
    return this.#awakeMs;
  }

  /** How often the process has stalled, counting a stall that no beat has followed yet. */
  get stalls(): number {
    return this.#stalls + (performance.now() - this.#lastMs > timing.stallMs ? 1 : 0);
  }

  /** Returns the function that ends it. */
  on(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #beat(): void {
    const nowMs = performance.now();
    this.#stalls = this.stalls;
    this.#awakeMs += Math.min(nowMs - this.#lastMs, 2 * timing.pulseMs);
    this.#lastMs = nowMs;
    for (const listener of this.#listeners) listener();
  }
}
