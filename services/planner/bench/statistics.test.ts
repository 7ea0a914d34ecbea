import { expect, test } from "vitest";
import { pairedInterval, percentile, spread } from "./statistics.ts";

test("percentiles are measured values, by nearest rank", () => {
  const values = Array.from({ length: 20 }, (_, index) => 20 - index);
  expect(spread(values)).toEqual({ count: 20, mean: 10.5, p50: 10, p95: 19, max: 20 });
  expect(percentile([9, 100, 2], 95)).toBe(100);
});

test("no values give no figures, rather than zeros", () => {
  expect(spread([])).toEqual({
    count: 0,
    mean: Number.NaN,
    p50: Number.NaN,
    p95: Number.NaN,
    max: Number.NaN,
  });
});

test("20 gains and 5 losses in 100 pairs are 15 ± 9.4 points", () => {
  const { mean, low, high } = pairedInterval([
    ...Array(20).fill(100),
    ...Array(5).fill(-100),
    ...Array(75).fill(0),
  ]);
  expect(mean).toBe(15);
  expect(low).toBeCloseTo(5.6, 1);
  expect(high).toBeCloseTo(24.4, 1);
});
