import { RecentUse } from "../fairness/recent-use.ts";
import { chooseShed } from "../fairness/shedding.ts";
import { Standings } from "../fairness/standings.ts";
import { Backlog } from "./backlog.ts";
import type { Job } from "./job.ts";

export type QueueParts = { slots: number; queueLength: number; tenantUse: RecentUse; now(): number };

/**
 * The time of a tenant with more requests than there are slots counts this many times. One that asks for a
 * thing at a time, even without a pause, then keeps three quarters of the engine beside it.
 */
const backlogWeight = 3;
/** One developer's requests are due this far apart at least, so that a colleague's fit in between. */
const spacingMs = 200;

/** The jobs that have not finished, with or without a slot, and the account of who has used the engine. */
export class Queue {
  readonly #parts: QueueParts;
  readonly #developerUse: RecentUse;
  readonly #backlog: Backlog;
  #jobs: Job[] = [];

  constructor(parts: QueueParts) {
    this.#parts = parts;
    this.#developerUse = new RecentUse(parts.now);
    this.#backlog = new Backlog(parts);
  }

  /** The oldest first. */
  get jobs(): readonly Job[] {
    for (const job of this.#jobs) if (job.finished) this.#backlog.noteEnd(job);
    this.#jobs = this.#jobs.filter((job) => !job.finished);
    return this.#jobs;
  }

  standings(): Standings {
    return new Standings(this.#parts.tenantUse, this.#parts.now());
  }

  /** The first to be served first. */
  ordered(standings: Standings): Job[] {
    return this.jobs
      .map((job) => ({ job, standing: standings.of(job) }))
      .sort((a, b) => a.standing - b.standing || a.job.dueMs - b.job.dueMs)
      .map(({ job }) => job);
  }

  /** Takes the job in, unless it would only wait. When the queue is full, it or another finishes as `shed`. */
  add(job: Job, isCached: boolean): void {
    const { slots, queueLength, tenantUse, now } = this.#parts;
    tenantUse.add(job.tenant, 0);
    const requests = this.jobs.filter(({ warmUp }) => !warmUp);
    const { developer } = job.holder;
    const earlier = requests.filter(({ holder }) => holder.developer === developer);
    // Fixed on arrival: prefills that took turns would all end late.
    job.dueMs = Math.max(
      now() + this.#developerUse.of(developer),
      ...earlier.map(({ dueMs }) => dueMs + spacingMs),
    );
    if (this.#backlog.isTooLongFor(job, isCached, requests)) this.#shed(job);
    else if (requests.length >= slots + queueLength) {
      const shed = chooseShed([...requests, job], this.standings());
      // A warm-up takes no request's place, and needs none.
      if (shed && (shed === job || !job.warmUp)) this.#shed(shed);
    }
    if (!job.finished) this.#jobs.push(job);
  }

  charge({ tenant, holder, warmUp }: Job, ms: number): void {
    const requests = this.jobs.filter((job) => job.tenant === tenant && !job.warmUp);
    this.#parts.tenantUse.add(tenant, requests.length > this.#parts.slots ? backlogWeight * ms : ms);
    this.#developerUse.add(holder.developer, ms);
    if (!warmUp) this.#backlog.charge(ms);
  }

  #shed(job: Job): void {
    this.#backlog.noteRefusal();
    job.finish("shed");
  }
}
