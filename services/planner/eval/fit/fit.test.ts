import { expect, test } from "vitest";
import { chanceOf, estimateGain, RoutingTable } from "#proto/routing";
import { fitTable } from "./fit.ts";
import { fitLogistic } from "./logistic.ts";

const spread = (i, step) => (i * step) % 1;
const about = { models: { small: "s", large: "l" }, repositories: ["r"] };

test("the weights that made the data are found again, and an idle sign gets none", () => {
  const truth = { bias: -2, a: 3, b: -0.02 };
  const examples = Array.from({ length: 4000 }, (_, i) => {
    const signs = {
      a: spread(i, Math.SQRT2),
      b: 100 * spread(i, Math.PI),
      idle: spread(i, Math.E),
      fixed: 1,
    };
    return { signs, right: spread(i, Math.sqrt(7)) < chanceOf(truth, signs) };
  });
  const weights = fitLogistic(examples);
  expect(weights.a).toBeCloseTo(3, 0);
  expect(weights.bias).toBeCloseTo(-2, 0);
  expect(weights.b).toBeCloseTo(-0.02, 2);
  expect(Math.abs(weights.idle)).toBeLessThan(0.2);
  expect(weights).not.toHaveProperty("fixed");
});

test("one outcome throughout gives a finite, confident answer", () => {
  const weights = fitLogistic(Array.from({ length: 60 }, (_, a) => ({ signs: { a }, right: true })));
  expect(chanceOf(weights, { a: 30 })).toBeGreaterThan(0.98);
});

test("the gain is largest between what both tiers get right and what neither does", () => {
  const samples = Array.from({ length: 600 }, (_, i) => {
    const ease = spread(i, Math.SQRT2);
    const signs = { ease, rivalAgrees: Number(ease > 0.7) };
    return { small: { signs, right: ease > 0.7 }, large: { signs, right: ease > 0.4 } };
  });
  const table = RoutingTable.parse(fitTable(samples, about));
  const [hard, middle, easy] = [0.1, 0.55, 0.95].map((ease) => estimateGain(table.before, { ease }).gain);
  expect(middle).toBeGreaterThan(0.7);
  expect(Math.max(hard, easy)).toBeLessThan(0.1);
  expect(table.gains).toEqual(table.gains.toSorted((a, b) => a - b));
  expect(table.before.small).not.toHaveProperty("rivalAgrees");
  expect(table.after.small.rivalAgrees).toBeGreaterThan(0);
});

test.each([
  [20, 10],
  [200, 2],
])("%d cases with %d right are too few", (count, right) => {
  const samples = Array.from({ length: count }, (_, i) => ({
    small: { signs: {}, right: i < right },
    large: { signs: {}, right: true },
  }));
  expect(() => fitTable(samples, about)).toThrow(`right on ${right} of ${count}`);
});
