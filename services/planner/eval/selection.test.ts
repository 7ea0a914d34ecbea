import { expect, test } from "vitest";
import { keepHalf, takeCases } from "./selection.ts";
import { stretchOf } from "./testing/scripted-run.ts";

const files = Array.from({ length: 200 }, (_, index) => stretchOf("a = █1\nb = █2", { path: `${index}.js` }));
const paths = (stretches) => stretches.map(({ path }) => path);

test("the first cases stay in their stretches", () => {
  expect(takeCases(files, 3).map(({ cases }) => cases.map(({ id }) => id))).toEqual([
    ["0.js:0", "0.js:1"],
    ["1.js:0"],
  ]);
});

test("each file is in one half", () => {
  const [fit, tested] = [paths(keepHalf(files, "fit", 1)), paths(keepHalf(files, "test", 1))];
  expect([...fit, ...tested].sort()).toEqual(paths(files).sort());
  expect(Math.min(fit.length, tested.length)).toBeGreaterThan(80);
  expect(paths(keepHalf(files, "fit", 2))).not.toEqual(fit);
});

test("a near copy of a fitted file is not tested on", () => {
  const [[fitted], [tested]] = [keepHalf(files, "fit", 1), keepHalf(files, "test", 1)];
  expect(keepHalf([{ ...tested, hidden: [tested.path, fitted.path] }], "test", 1)).toEqual([]);
});
