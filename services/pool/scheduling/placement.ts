import { choosePreempted } from "../fairness/preemption.ts";
import type { Job } from "./job.ts";
import type { Queue } from "./queue.ts";
import type { Slot, Slots } from "./slots.ts";
import { type Running, resume } from "./turn.ts";

export type PlacementParts = {
  queue: Queue;
  slots: Slots;
  /** Whether a job that is outranked can still join passes, and so has use for a slot. */
  ridesAlong: boolean;
  now(): number;
};

/** Which jobs have the slots. It touches the engine's cache, so it is used only between passes. */
export class Placement {
  readonly #parts: PlacementParts;
  readonly #placed = new Map<Job, Slot>();

  constructor(parts: PlacementParts) {
    this.#parts = parts;
  }

  /** Returns the jobs that have a slot, the first to be served first. */
  turnOver(): Running[] {
    const { queue, slots, ridesAlong } = this.#parts;
    const standings = queue.standings();
    for (;;) {
      // A finished job leaves its tokens in the slot, so the next request keeps a cancelled one's prefill.
      for (const [job, slot] of this.#placed)
        if (job.finished && this.#placed.delete(job)) slots.release(slot);
      const jobs = queue.ordered(standings);
      // Starting a job costs tokenizing and a copy of a cache, which one that stands better should not wait for.
      const mayStart = (job: Job): boolean =>
        !this.#placed.has(job) && ((ridesAlong && !job.warmUp) || !standings.outranks(jobs[0] ?? job, job));
      const started = jobs.some(
        (job) =>
          mayStart(job) && this.#start(job, () => choosePreempted(job, [...this.#placed.keys()], standings)),
      );
      if (started) continue;
      return jobs.flatMap((job) => {
        const slot = this.#placed.get(job);
        return slot ? [{ job, slot }] : [];
      });
    }
  }

  #start(job: Job, findPreempted: () => Job | undefined): boolean {
    const { queue, slots, now } = this.#parts;
    const startMs = now();
    const slot = slots.take(job.holder) ?? this.#seize(findPreempted(), job);
    if (!slot) return false;
    const handOverMs = now() - startMs;
    this.#placed.set(job, slot);
    resume({ job, slot });
    job.work.prefillMs += handOverMs;
    queue.charge(job, now() - startMs);
    return true;
  }

  /** A request that loses its slot waits again, and goes on later from its parked cache. */
  #seize(preempted: Job | undefined, job: Job): Slot | undefined {
    const slot = preempted && this.#placed.get(preempted);
    if (!slot) return undefined;
    this.#placed.delete(preempted);
    if (preempted.warmUp) preempted.finish("cancelled");
    this.#parts.slots.pass(slot, job.holder);
    return slot;
  }
}
