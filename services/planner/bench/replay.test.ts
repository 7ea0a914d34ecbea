import { expect, test } from "vitest";
import { replay } from "./replay.ts";
import { sample } from "./testing/samples.ts";
import type { Stretch } from "./workload/stretch.ts";

test("asks with a sliding window, except while typing along, and starts each document cold", async () => {
  const stretch = (path: string, typed: string[]): Stretch => ({
    path,
    origin: "generated",
    keystrokes: typed.map((text) => ({ prefix: `1\n2\n${text}`, suffix: "\n8\n9" })),
  });
  const asked: string[] = [];
  const samples = await replay(
    [stretch("a", ["r", "re", "red", "red\n"]), stretch("b", ["r"])],
    { before: 1, after: 1 },
    async ({ prefix, suffix }) => {
      asked.push(`${prefix}█${suffix}`);
      return sample({ text: "eturn" });
    },
  );
  expect(asked).toEqual(["2\nr█\n8", "2\nred█\n8", "red\n█\n8", "2\nr█\n8"]);
  expect(samples.map(({ keystroke, cold }) => [keystroke, cold])).toEqual([
    ["a#0", true],
    ["a#2", false],
    ["a#3", false],
    ["b#0", true],
  ]);
});
