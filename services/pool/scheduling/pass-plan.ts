/** `pending` tokens must be computed before the job has its next logits. */
export type Demand<Job> = { job: Job; pending: number };

/** A share that is `last` ends in logits, and may carry a draft. */
export type Share<Job> = { job: Job; tokens: number; last: boolean };

/** Up to this many tokens is a keystroke or a step, and never waits for another document's prefill. */
const briefTokens = 16;

/**
 * Shares one pass among jobs, given oldest first. All brief demands go in, with one chunk of the oldest long
 * one. The chunk is smaller while others decode, since each of their tokens waits for it.
 */
export function planPass<Job>(demands: readonly Demand<Job>[], chunkTokens: number): Share<Job>[] {
  const shares = demands
    .filter(({ pending }) => pending <= briefTokens)
    .map(({ job, pending }) => ({ job, tokens: pending, last: true }));
  const long = demands.find(({ pending }) => pending > briefTokens);
  if (!long) return shares;
  const most = shares.length > 0 ? Math.ceil(chunkTokens / 4) : chunkTokens;
  // Equal chunks: a small last one would be computed at a much worse rate.
  const tokens = Math.ceil(long.pending / Math.ceil(long.pending / most));
  return [...shares, { job: long.job, tokens, last: tokens === long.pending }];
}
