import type { IndexQueue, QueuedRun } from "#proto/index-queue";
import type { IndexOutcome } from "#proto/indexing";
import { createComplaint, keyOf, type Shared } from "../records.ts";

const [firstOfferMs, longestOfferMs] = [20, 2_000];

type Waiting = { queued: QueuedRun; waiters: { run: number; resolve(outcome: IndexOutcome): void }[] };
type Line = { keys: Set<string>; delayMs: number; timer?: NodeJS.Timeout | undefined; isOffering?: boolean };

/**
 * The runs that this control waits for. Each tenant's first is offered to the queue until its record says that it has
 * ended, so a job that the queue lost, or that ended with no outcome, is queued again.
 */
export function createLines({ register, say }: Shared, queue: IndexQueue) {
  const waiting = new Map<string, Waiting>();
  const lines = new Map<string, Line>();
  const complaint = createComplaint(say, "no indexing can be queued just now");

  async function offer(line: Line): Promise<void> {
    const all = [...line.keys].flatMap((key) => waiting.get(key)?.queued ?? []);
    const first = all.find(({ job }) => job.isUrgent) ?? all[0];
    if (!first) return;
    line.isOffering = true;
    await queue.offer(first).then(complaint.clear, complaint.raise);
    line.isOffering = false;
    line.timer = setTimeout(offer, line.delayMs, line).unref();
    line.delayMs = Math.min(line.delayMs * 2, longestOfferMs);
  }

  function hurry(line: Line): void {
    line.delayMs = firstOfferMs;
    if (line.isOffering) return;
    clearTimeout(line.timer);
    line.timer = setTimeout(offer, 0, line).unref();
  }

  function end(key: string, outcomeOf: (run: number) => IndexOutcome | undefined): void {
    const entry = waiting.get(key);
    if (!entry) return;
    entry.waiters = entry.waiters.filter(({ run, resolve }) => {
      const outcome = outcomeOf(run);
      if (outcome) resolve(outcome);
      return !outcome;
    });
    const { tenant } = entry.queued.job;
    const line = lines.get(tenant) as Line;
    if (entry.waiters.length === 0) for (const holder of [waiting, line.keys]) holder.delete(key);
    if (line.keys.size === 0) lines.delete(tenant);
    else if (!register.copy().get(key)?.claim) hurry(line);
  }

  function review(key: string): void {
    const record = register.copy().get(key);
    end(key, (run) => {
      // A record that counts lower was lost and made again.
      if (!record || record.asked < run) return { kind: "dropped" };
      if (record.done < run) return undefined;
      return record.problem === undefined ? { kind: "ready" } : { kind: "failed", problem: record.problem };
    });
  }

  const drop = (key: string): void => end(key, () => ({ kind: "dropped" }));
  const stopFollowing = register.onChange(review);
  return {
    drop,
    has: (key: string): boolean => waiting.has(key),

    wait(queued: QueuedRun): Promise<IndexOutcome> {
      const [key, { job, run }] = [keyOf(queued.job), queued];
      const earlier = waiting.get(key);
      const waiters = earlier?.waiters ?? [];
      const isUrgent = job.isUrgent || !!earlier?.queued.job.isUrgent;
      waiting.set(key, { queued: { ...queued, job: { ...job, isUrgent } }, waiters });
      const line = lines.get(job.tenant) ?? { keys: new Set(), delayMs: firstOfferMs };
      lines.set(job.tenant, line);
      line.keys.add(key);
      const outcome = new Promise<IndexOutcome>((resolve) => waiters.push({ run, resolve }));
      review(key);
      hurry(line);
      return outcome;
    },

    close(): void {
      stopFollowing();
      for (const key of [...waiting.keys()]) drop(key);
    },
  };
}
