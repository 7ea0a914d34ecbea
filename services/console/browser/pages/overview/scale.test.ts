import { expect, test } from "vitest";
import { ticksFor } from "./scale.ts";

test.for<[number, number, number[]]>([
  [0, 1, [0, 1]],
  [3, 1, [0, 1, 2, 3]],
  [730, 1, [0, 200, 400, 600, 800]],
  [2100, 1, [0, 1000, 2000, 3000]],
  [0.3, 0.01, [0, 0.1, 0.2, 0.3]],
])("an axis up to %d, in steps of at least %d", ([max, leastStep, ticks]) => {
  expect(ticksFor(max, leastStep)).toEqual(ticks);
});
