import { type Holder, highest, type Level } from "../fairness/holder.ts";
import { RecentUse } from "../fairness/recent-use.ts";
import { chooseShed } from "../fairness/shedding.ts";
import { Standings } from "../fairness/standings.ts";

export type Applicant = { holder: Holder; warmUp: boolean };
/** `priority` orders calls inside the server, the lowest first. */
export type Place = { priority: number; leave(): void };

type Waiter = Applicant & { settle(outcome: Place | "shed"): void };

/** Above any count of running calls. */
const warmUpPriority = 10_000;

/** Keeps the queue here, where tenants are known, and not in the server, where they are not. */
export class Admission {
  readonly #places: number;
  readonly #queueLength: number;
  readonly #now: () => number;
  readonly #use: RecentUse;
  readonly #running = new Set<Applicant>();
  /** The oldest first. */
  #waiting: Waiter[] = [];

  constructor(places: number, queueLength: number, now: () => number) {
    this.#places = places;
    this.#queueLength = queueLength;
    this.#now = now;
    this.#use = new RecentUse(now);
  }

  /** Undefined when the signal came first. */
  enter(applicant: Applicant, signal: AbortSignal): Promise<Place | "shed" | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const settle = (outcome?: Place | "shed"): void => {
        signal.removeEventListener("abort", withdraw);
        this.#waiting = this.#waiting.filter((other) => other !== waiter);
        resolve(outcome);
      };
      const withdraw = (): void => settle();
      const waiter: Waiter = { ...applicant, settle };
      signal.addEventListener("abort", withdraw);
      this.#waiting.push(waiter);
      this.#admit();
      if (this.#waiting.length <= this.#queueLength) return;
      const warmUps = this.#waiting.filter(({ warmUp }) => warmUp);
      const standings = new Standings(this.#use, this.#now());
      chooseShed(warmUps.length > 0 ? warmUps : this.#waiting, standings)?.settle("shed");
    });
  }

  #admit(): void {
    while (this.#running.size < this.#places) {
      const next = this.#chooseNext();
      if (!next) return;
      const priority = this.#runningFor(next, "tenant") + (next.warmUp ? warmUpPriority : 0);
      const startMs = this.#now();
      this.#running.add(next);
      next.settle({
        priority,
        leave: () => {
          this.#running.delete(next);
          this.#use.add(next.holder.tenant, this.#now() - startMs);
          this.#admit();
        },
      });
    }
  }

  /** Warm-ups leave half of the places to the requests that have yet to arrive. */
  #chooseNext(): Waiter | undefined {
    const requests = this.#waiting.filter(({ warmUp }) => !warmUp);
    if (requests.length === 0 && 2 * this.#running.size >= this.#places) return undefined;
    const nowMs = this.#now();
    const criteria = [
      (waiter: Waiter) => this.#runningFor(waiter, "tenant"),
      (waiter: Waiter) => this.#use.of(waiter.holder.tenant, nowMs),
    ];
    const level = criteria.reduce(
      (waiters, measure) => {
        const least = Math.min(...waiters.map(measure));
        return waiters.filter((waiter) => measure(waiter) === least);
      },
      requests.length > 0 ? requests : this.#waiting,
    );
    return highest(level, (waiter) => -this.#runningFor(waiter, "developer"));
  }

  #runningFor({ holder }: Applicant, level: Level): number {
    return [...this.#running].filter((other) => other.holder[level] === holder[level]).length;
  }
}
