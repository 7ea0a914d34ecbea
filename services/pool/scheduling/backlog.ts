import { groupBy } from "../fairness/holder.ts";
import type { Job } from "./job.ts";

export type BacklogParts = { slots: number; queueLength: number; now(): number };

/** The mean cost of a request is of about the last this many. */
const remembered = 32;
/** Requests differ, so one whose expected wait only just fits would often be late. */
const deadlineShare = 0.75;
/** With fewer rounds of the slots ahead of it, a request is worth trying: its prefill is kept for the next. */
const leastRounds = 2;
/** A pool is overloaded for this long after it has refused a request. */
const overloadMs = 1000;
/** The part of the room that an overloaded pool has for documents with no cache. */
const coldShare = 0.5;

/** Tenants take turns, so another's queue delays a job by no more than its own tenant's does. */
function countAhead(job: Job, requests: readonly Job[]): number {
  const own = requests.filter(({ tenant, dueMs }) => tenant === job.tenant && dueMs <= job.dueMs).length;
  const others = requests.filter(({ tenant }) => tenant !== job.tenant);
  return groupBy(others, "tenant").reduce((sum, { length }) => sum + Math.min(length, own + 1), own);
}

/**
 * Says which requests would only wait. One that reaches a slot just before its deadline takes the engine's time
 * and answers nobody, and under overload every request would be one. A cold document costs many warm requests,
 * so an overloaded pool takes in new ones only as fast as it has room to keep serving them.
 */
export class Backlog {
  readonly #parts: BacklogParts;
  #engineMs = 0;
  #departures = 0;
  #refusedAtMs = Number.NEGATIVE_INFINITY;

  constructor(parts: BacklogParts) {
    this.#parts = parts;
  }

  charge(ms: number): void {
    this.#engineMs += ms;
  }

  /** Time spent on a request that ran out of it raises the cost of the others, which shortens the queue. */
  noteEnd({ ending, warmUp, started }: Job): void {
    if (warmUp || !started || ending === "deadline" || ending === "shed") return;
    const kept = 1 - 1 / remembered;
    this.#engineMs *= kept;
    this.#departures = this.#departures * kept + 1;
  }

  noteRefusal(): void {
    this.#refusedAtMs = this.#parts.now();
  }

  /** `requests` are those already taken in. */
  isTooLongFor(job: Job, isCached: boolean, requests: readonly Job[]): boolean {
    const { slots, queueLength, now } = this.#parts;
    const least = leastRounds * slots;
    if (job.warmUp || requests.length < least) return false;
    const costMs = this.#engineMs / Math.max(1, this.#departures);
    // Its own passes are shared with the other slots.
    const fitting = (deadlineShare * job.deadlineMs) / costMs - slots;
    const yields = !isCached && now() - this.#refusedAtMs < overloadMs;
    const room = yields ? coldShare * Math.min(fitting, slots + queueLength) : fitting;
    return countAhead(job, requests) >= Math.max(least, room);
  }
}
