import { expect, test } from "vitest";
import { seededRandom } from "../bench/workload/random.ts";
import { cutExcerpt, meanRate, peakToMean, scaleArrivals, steadyArrivals } from "./arrivals.ts";

const random = () => seededRandom(1, "test");
/** Quiet, but for a burst of 8 in second 20 and one more in each of seconds 21 and 23. */
const trace = [0, 9000, ...[0, 1, 2, 3, 4, 5, 6, 7].map((i) => 20_000 + 100 * i), 21_000, 23_000, 60_500];

test("takes the busiest stretch unless told where to start", () => {
  const excerpt = cutExcerpt(trace, 5);
  expect(excerpt).toMatchObject({ startMs: 20_000, lengthMs: 5000 });
  expect([meanRate(excerpt), peakToMean(excerpt)]).toEqual([2, 4]);
  expect(cutExcerpt(trace, 5, 8).timesMs).toEqual([1000]);
});

test("does not count time after the trace's end, and refuses a stretch with no request", () => {
  expect(cutExcerpt(trace, 3600)).toEqual({ startMs: 0, lengthMs: 61_000, timesMs: trace });
  expect(() => cutExcerpt(trace, 5, 100)).toThrow("no request in the 5 s after second 100. It lasts 61 s.");
});

test("at the trace's own rate the arrivals are the trace's, and at a lower one some of them", () => {
  const excerpt = cutExcerpt(trace, 5);
  expect(scaleArrivals(excerpt, 2, random())).toEqual(excerpt.timesMs);
  const thinned = scaleArrivals(excerpt, 0.8, random());
  expect(new Set(thinned).size).toBe(4);
  expect(excerpt.timesMs).toEqual(expect.arrayContaining(thinned));
});

test("a higher rate keeps each burst in its place", () => {
  const scaled = scaleArrivals(cutExcerpt(trace, 5), 200, random());
  const between = (from: number, to: number) => scaled.filter((ms) => ms >= from && ms < to).length;
  expect([between(0, 1000), between(1000, 3000), between(3000, 5000)]).toEqual([800, 100, 100]);
  expect(scaled).toEqual(scaled.toSorted((a, b) => a - b));
});

test("steady arrivals have the gaps of independent ones", () => {
  const times = steadyArrivals(100, 100, random());
  const longGaps = times.filter((ms, i) => ms - (times[i - 1] ?? 0) > 10);
  expect(times).toHaveLength(10_000);
  expect(longGaps.length / times.length).toBeCloseTo(1 / Math.E, 1);
});
