import { expect, test } from "vitest";
import { searchCapacity } from "./search.ts";

const fates = { failed: 0, late: 5, shed: 0, superseded: 0 };

const search = (capacity: number, startRate: number, beyond = {}) =>
  searchCapacity(
    async (rate) => ({
      offeredPerSecond: rate,
      met: rate <= capacity,
      fates,
      ...(rate > capacity && beyond),
    }),
    { startRate, leastRate: 1, mostRate: 1000 },
  );

test.each([
  [37, 1],
  [37, 900],
  [1.2, 0.01],
  [990, 300],
])("finds a capacity of %d to within a tenth, starting at %d", async (capacity, startRate) => {
  const { best, curve, limitedBy } = await search(capacity, startRate);
  expect(best?.offeredPerSecond).toBeLessThanOrEqual(capacity);
  expect(best?.offeredPerSecond).toBeGreaterThan(capacity / 1.1);
  expect(curve.findLast(({ met }) => met)).toBe(best);
  expect(limitedBy).toBe("workers");
});

test("claims no capacity when even the least rate misses", async () => {
  const { best, curve } = await search(0.5, 4);
  expect(best).toBeUndefined();
  expect(curve.map(({ offeredPerSecond }) => offeredPerSecond)).toEqual([1, 2, 4]);
});

test("says when something other than the workers ended the search", async () => {
  expect(await search(5000, 300)).toMatchObject({ limitedBy: "most-rate", best: { offeredPerSecond: 1000 } });
  expect((await search(37, 1, { generatorBehind: true })).limitedBy).toBe("generator");
  expect((await search(37, 1, { fates: { ...fates, failed: 9 } })).limitedBy).toBe("errors");
});
