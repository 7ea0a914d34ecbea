import type { Usage } from "#proto/admin/usage";

/** Bucket N counts latencies from edge N up to the next edge. They are stored, so only a migration may change them. */
export const latencyEdgesMs = [
  0, 1, 2, 4, 7, 10, 15, 20, 25, 32, 40, 50, 63, 80, 100, 125, 160, 200, 250, 320, 400, 500, 630, 800, 1_000,
  1_250, 1_600, 2_000, 2_500, 3_200, 4_000, 5_000, 6_300, 8_000, 10_000, 15_000, 30_000, 60_000,
];

export type Histogram = { counts: number[]; totalMs: number; leastMs: number; mostMs: number };

/** Spreads a bucket's requests evenly over it, within the least and the most that were seen. */
function valueAt(rank: number, { counts, leastMs, mostMs }: Histogram): number {
  let below = 0;
  for (const [bucket, count] of counts.entries()) {
    if (below + count >= rank) {
      const lowMs = Math.max(latencyEdgesMs[bucket] ?? 0, leastMs);
      const highMs = Math.min(latencyEdgesMs[bucket + 1] ?? mostMs, mostMs);
      return lowMs + ((highMs - lowMs) * (rank - below - 0.5)) / count;
    }
    below += count;
  }
  return mostMs;
}

const round = (ms: number): number => Math.round(ms * 10) / 10;

export function summarizeLatency(histogram: Histogram): Usage["latencyMs"] {
  const count = histogram.counts.reduce((sum, each) => sum + each, 0);
  if (count === 0) return null;
  function percentile(percent: number): number {
    const rank = Math.ceil((percent * count) / 100);
    if (rank === count) return round(histogram.mostMs);
    return round(rank === 1 ? histogram.leastMs : valueAt(rank, histogram));
  }
  return { mean: round(histogram.totalMs / count), p50: percentile(50), p95: percentile(95) };
}
