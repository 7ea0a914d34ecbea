import { TandemError } from "#proto/errors";
import type { Random } from "../bench/workload/random.ts";

/** Some seconds of a trace. `timesMs` count from `startMs`. */
export type Excerpt = { startMs: number; lengthMs: number; timesMs: number[] };

const resolution = 2 ** 30;
const fraction = (random: Random): number => random(resolution) / resolution;

function busiest(timesMs: readonly number[], lengthMs: number): { startMs: number; count: number } {
  let best = { startMs: 0, count: 0 };
  let end = 0;
  for (const [start, startMs] of timesMs.entries()) {
    while ((timesMs[end] ?? Number.POSITIVE_INFINITY) < startMs + lengthMs) end++;
    if (end - start > best.count) best = { startMs, count: end - start };
  }
  return best;
}

/** By default the busiest: a trace's idle minutes would lower the mean rate, and ask nothing of a worker. */
export function cutExcerpt(timesMs: readonly number[], seconds: number, startSeconds?: number): Excerpt {
  const startMs = startSeconds === undefined ? busiest(timesMs, seconds * 1000).startMs : startSeconds * 1000;
  const lastMs = timesMs.at(-1) ?? 0;
  const lengthMs = Math.min(seconds * 1000, Math.floor((lastMs - startMs) / 1000 + 1) * 1000);
  const within = timesMs.map((ms) => ms - startMs).filter((ms) => ms >= 0 && ms < lengthMs);
  if (within.length > 0) return { startMs, lengthMs, timesMs: within };
  throw new TandemError(
    "invalid-setting",
    `The trace has no request in the ${seconds} s after second ${startSeconds}. It lasts ${Math.ceil(lastMs / 1000)} s.`,
  );
}

export const meanRate = ({ timesMs, lengthMs }: Excerpt): number => (1000 * timesMs.length) / lengthMs;

export const peakToMean = (excerpt: Excerpt): number =>
  busiest(excerpt.timesMs, 1000).count / meanRate(excerpt);

/**
 * The excerpt at another mean rate, in its own time, so that a burst lasts as long at every rate. A request is
 * dropped at random, or joined by others at random before the next one.
 */
export function scaleArrivals({ timesMs, lengthMs }: Excerpt, perSecond: number, random: Random): number[] {
  const total = Math.max(1, Math.round((perSecond * lengthMs) / 1000));
  const each = Math.floor(total / timesMs.length);
  let extra = total % timesMs.length;
  const scaled = timesMs.flatMap((ms, i) => {
    const takesExtra = random(timesMs.length - i) < extra ? 1 : 0;
    extra -= takesExtra;
    const gapMs = (timesMs[i + 1] ?? lengthMs) - ms;
    return Array.from({ length: each + takesExtra }, (_, copy) => ms + (copy && gapMs * fraction(random)));
  });
  return scaled.sort((a, b) => a - b);
}

/** Independent arrivals at a constant mean rate. */
export function steadyArrivals(perSecond: number, seconds: number, random: Random): number[] {
  const length = Math.round(perSecond * seconds);
  return Array.from({ length }, () => 1000 * seconds * fraction(random)).sort((a, b) => a - b);
}
