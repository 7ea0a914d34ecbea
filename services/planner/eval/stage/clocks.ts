import { setTimeout as sleep } from "node:timers/promises";
import type { Clock } from "#proto/clock";

/** Moves only when told to, and fires no timer, so that answers do not depend on the machine's speed. */
export class StillClock implements Clock {
  #nowMs = 0;

  now(): number {
    return this.#nowMs;
  }

  after(): () => void {
    return () => {};
  }

  advance(ms: number): void {
    this.#nowMs += ms;
  }
}

type Timer = { dueMs: number; work: () => Promise<void>; real?: NodeJS.Timeout };

/** Real time, plus the developer's pauses, which are skipped. */
export class ReplayClock implements Clock {
  readonly #realNow: () => number;
  readonly #timers = new Set<Timer>();
  readonly #running = new Set<Promise<unknown>>();
  #skippedMs = 0;

  constructor(realNow: () => number = () => performance.now()) {
    this.#realNow = realNow;
  }

  now(): number {
    return this.#realNow() + this.#skippedMs;
  }

  after(ms: number, work: () => Promise<void>): () => void {
    const timer: Timer = { dueMs: this.now() + ms, work };
    this.#timers.add(timer);
    this.#arm(timer);
    return () => this.#cancel(timer);
  }

  /** Does the work that falls due meanwhile, in order. Work that outlasts the pause lengthens it. */
  async pause(ms: number): Promise<void> {
    const endMs = this.now() + ms;
    for (;;) {
      await this.#letRun(endMs);
      const [next] = [...this.#timers].sort((a, b) => a.dueMs - b.dueMs);
      if (!next || next.dueMs > endMs) return this.#skipTo(endMs);
      this.#skipTo(next.dueMs);
      await this.#fire(next);
    }
  }

  /** No time is skipped while `call` runs: a warm-up that no request waits for must get the pause's real time. */
  attend<T>(call: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = call.catch(() => {}).then(() => this.#running.delete(settled));
    this.#running.add(settled);
    return call;
  }

  /** Nothing may fire or run on while another arm is being timed. */
  async stop(): Promise<void> {
    for (const timer of this.#timers) this.#cancel(timer);
    await Promise.all(this.#running);
  }

  async #letRun(endMs: number): Promise<void> {
    while (this.#running.size > 0 && this.now() < endMs) {
      const over = new AbortController();
      await Promise.race([...this.#running, sleep(endMs - this.now(), undefined, { signal: over.signal })]);
      over.abort();
      // Lets one call's end start the next.
      await sleep(0);
    }
  }

  #skipTo(ms: number): void {
    this.#skippedMs += Math.max(0, ms - this.now());
    for (const timer of this.#timers) this.#arm(timer);
  }

  #arm(timer: Timer): void {
    clearTimeout(timer.real);
    timer.real = setTimeout(() => this.#fire(timer), Math.max(0, timer.dueMs - this.now())).unref();
  }

  #fire(timer: Timer): Promise<void> {
    this.#cancel(timer);
    return timer.work();
  }

  #cancel(timer: Timer): void {
    clearTimeout(timer.real);
    this.#timers.delete(timer);
  }
}
