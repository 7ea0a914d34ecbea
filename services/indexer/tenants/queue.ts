import type { IndexJob, IndexOutcome, SourceRef } from "#proto/indexing";

type Waiting = { job: IndexJob; waiters: ((outcome: IndexOutcome) => void)[] };
type Running = { job: IndexJob; stop: AbortController; ended: Promise<void> };

/** Never rejects. */
export type Run = (job: IndexJob, signal: AbortSignal) => Promise<IndexOutcome>;

/** Tenants take turns, and each has one run at a time, so none can hold more than one of the lanes. */
export function createQueue(run: Run, lanes: number) {
  /** By tenant in the order of their turns, and then by source. */
  const waiting = new Map<string, Map<string, Waiting>>();
  const running = new Map<string, Running>();

  function start(tenant: string, line: Map<string, Waiting>): void {
    const all = [...line.values()];
    const { job, waiters } = all.find((each) => each.job.isUrgent) ?? (all[0] as Waiting);
    line.delete(job.source);
    if (line.size === 0) waiting.delete(tenant);
    const stop = new AbortController();
    const ended = run(job, stop.signal).then((outcome) => {
      running.delete(tenant);
      const rest = waiting.get(tenant);
      waiting.delete(tenant);
      if (rest) waiting.set(tenant, rest);
      for (const resolve of waiters) resolve(outcome);
      advance();
    });
    running.set(tenant, { job, stop, ended });
  }

  function advance(): void {
    for (const [tenant, line] of waiting) {
      if (running.size >= lanes) return;
      if (!running.has(tenant)) start(tenant, line);
    }
  }

  return {
    add(job: IndexJob): Promise<IndexOutcome> {
      const line = waiting.get(job.tenant) ?? new Map<string, Waiting>();
      const earlier = line.get(job.source);
      const waiters = earlier?.waiters ?? [];
      line.set(job.source, { job: { ...job, isUrgent: job.isUrgent || !!earlier?.job.isUrgent }, waiters });
      waiting.set(job.tenant, line);
      const outcome = new Promise<IndexOutcome>((resolve) => waiters.push(resolve));
      advance();
      return outcome;
    },

    /** Ends the source's run if `isStale` says so. */
    interrupt({ tenant, source }: SourceRef, isStale: (job: IndexJob) => boolean): void {
      const current = running.get(tenant);
      if (current?.job.source === source && isStale(current.job)) current.stop.abort();
    },

    /** Resolves once nothing more is written for the source. */
    async drop({ tenant, source }: SourceRef): Promise<void> {
      const [line, current] = [waiting.get(tenant), running.get(tenant)];
      for (const resolve of line?.get(source)?.waiters ?? []) resolve({ kind: "dropped" });
      line?.delete(source);
      if (line?.size === 0) waiting.delete(tenant);
      if (current?.job.source !== source) return;
      current.stop.abort();
      await current.ended;
    },

    async settled(): Promise<void> {
      while (running.size > 0) await Promise.all([...running.values()].map(({ ended }) => ended));
    },
  };
}
