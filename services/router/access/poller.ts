import type { Clock } from "#proto/clock";

/** Runs a task again and again, one run at a time. The task must not reject. */
export class Poller {
  readonly #clock: Clock;
  readonly #intervalMs: number;
  readonly #task: () => Promise<void>;
  #running = false;
  #hurried = false;
  #stopped = false;
  #cancelTimer = (): void => {};
  #next: { done: Promise<void>; resolve: () => void } | undefined;

  constructor(clock: Clock, intervalMs: number, task: () => Promise<void>) {
    this.#clock = clock;
    this.#intervalMs = intervalMs;
    this.#task = task;
  }

  /** Resolves after a run that has yet to begin: one under way may have read too early. */
  nextRun(): Promise<void> {
    if (this.#stopped) return Promise.resolve();
    if (!this.#next) {
      let resolve = (): void => {};
      const done = new Promise<void>((settle) => {
        resolve = settle;
      });
      this.#next = { done, resolve };
    }
    return this.#next.done;
  }

  /** The same, without waiting out the interval. All who ask during one run share the next. */
  runNow(): Promise<void> {
    const done = this.nextRun();
    if (this.#running) this.#hurried = true;
    else void this.#run();
    return done;
  }

  stop(): void {
    this.#stopped = true;
    this.#cancelTimer();
    this.#next?.resolve();
  }

  async #run(): Promise<void> {
    if (this.#stopped) return;
    this.#cancelTimer();
    const waiting = this.#next;
    this.#next = undefined;
    this.#running = true;
    this.#hurried = false;
    await this.#task();
    this.#running = false;
    waiting?.resolve();
    if (this.#hurried) void this.#run();
    else if (!this.#stopped) this.#cancelTimer = this.#clock.after(this.#intervalMs, () => this.#run());
  }
}
