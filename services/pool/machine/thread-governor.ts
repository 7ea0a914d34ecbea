import type { CpuClock } from "./cpu-clock.ts";

export type GovernedPass<T> = { run(threads: number): Promise<T>; abort(): void };

/** A survey runs from one pass to a later one. Over a longer time its mean says little about now. */
const surveyMs = { least: 250, most: 5000 };
const watchMs = 30;
/** A core counts as ours while others use less than this share of it. */
const toleratedShare = 0.6;
const holdMs = { first: 250, longest: 16_000 };

/**
 * Chooses each pass's threads. libllama's threads spin while they wait for each other, so two of them on
 * one core take a whole time slice for each of a pass's hundreds of operations: seconds, not milliseconds.
 * A survey of idle time avoids that, and a watch on the running pass catches what the survey cannot see:
 * a neighbour that has just started, a CPU set, or a shared quota. Time that a hypervisor withholds counts
 * as ours, because it puts no two threads on one core.
 */
export class ThreadGovernor {
  readonly #most: number;
  readonly #clock: CpuClock;
  #survey: { wallMs: number; usableMs: number; threads: number };
  #hold = { threads: 0, untilMs: Number.NEGATIVE_INFINITY, lengthMs: 0 };

  constructor(most: number, clock: CpuClock) {
    this.#most = most;
    this.#clock = clock;
    const { idleMs, stolenMs } = clock.machine();
    this.#survey = { wallMs: clock.wallMs(), usableMs: idleMs + stolenMs + clock.ownMs(), threads: most };
  }

  /** Runs the pass, and aborts it if its threads do not each get a core. The next then has fewer. */
  async govern<T>(pass: GovernedPass<T>): Promise<T> {
    if (this.#most === 1) return pass.run(1);
    const threads = this.#choose();
    const timer = threads > 1 ? this.#watch(threads, pass) : undefined;
    try {
      return await pass.run(threads);
    } finally {
      clearInterval(timer);
    }
  }

  #choose(): number {
    const wallMs = this.#clock.wallMs();
    const elapsedMs = wallMs - this.#survey.wallMs;
    if (elapsedMs >= surveyMs.least) {
      const { idleMs, stolenMs } = this.#clock.machine();
      const usableMs = idleMs + stolenMs + this.#clock.ownMs();
      // Some sandboxes report no idle time at all.
      const known = elapsedMs <= surveyMs.most && idleMs > 0;
      const cores = known ? (usableMs - this.#survey.usableMs) / elapsedMs : this.#most;
      const threads = Math.max(1, Math.min(this.#most, Math.floor(cores + toleratedShare)));
      this.#survey = { wallMs, usableMs, threads };
    }
    return Math.min(this.#survey.threads, wallMs < this.#hold.untilMs ? this.#hold.threads : this.#most);
  }

  #watch(threads: number, pass: GovernedPass<unknown>): NodeJS.Timeout {
    let last = { wallMs: this.#clock.wallMs(), ownMs: this.#clock.ownMs() };
    // One starved interval is usually a burst that passes, such as the editor drawing the keystroke.
    let stolenAtSuspicionMs: number | undefined;
    const timer = setInterval(() => {
      const now = { wallMs: this.#clock.wallMs(), ownMs: this.#clock.ownMs() };
      const elapsedMs = now.wallMs - last.wallMs;
      const cores = (now.ownMs - last.ownMs) / elapsedMs;
      const shortMs = (threads - toleratedShare - cores) * elapsedMs;
      const before = stolenAtSuspicionMs;
      last = now;
      stolenAtSuspicionMs = shortMs > 0 ? this.#clock.machine().stolenMs : undefined;
      if (
        before === undefined ||
        stolenAtSuspicionMs === undefined ||
        stolenAtSuspicionMs - before >= shortMs
      )
        return;
      clearInterval(timer);
      this.#holdBack(Math.max(1, Math.min(threads - 1, Math.round(cores))), now.wallMs);
      pass.abort();
    }, watchMs);
    return timer;
  }

  /** Each try at more threads may lose a pass, so tries grow rarer while they keep failing. */
  #holdBack(threads: number, nowMs: number): void {
    const again = nowMs < this.#hold.untilMs + Math.max(1000, this.#hold.lengthMs);
    const lengthMs = again ? Math.min(2 * this.#hold.lengthMs, holdMs.longest) : holdMs.first;
    this.#hold = { threads, untilMs: nowMs + lengthMs, lengthMs };
  }
}
