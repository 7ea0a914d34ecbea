import { expect, test } from "vitest";
import { sourceFile } from "../testing/samples.ts";
import { countLineEnds, slide, wideWindow } from "./stretch.ts";
import type { Trace } from "./traces.ts";
import { drawTyping } from "./typing.ts";

const sources = ["left", "right", "up"].map((stem) => sourceFile(stem));

/** Sixty keystrokes at each of twelve places, from the bottom of the file up. */
function trace(): Trace {
  const { lines } = sourceFile("traced", 800);
  const txns = Array.from({ length: 12 * 60 }, (_, index): Trace["txns"][number] => {
    const lineEnd = lines.slice(0, 700 - 50 * Math.floor(index / 60)).join("\n").length;
    return { patches: [[lineEnd + (index % 60), 0, "x"]] };
  });
  return { name: "traced.rs", startContent: lines.join("\n"), txns };
}

test("200 keystrokes are four stretches, half of them recorded, and four openings, all with full windows", () => {
  const { stretches, openings } = drawTyping(sources, [trace()], 200, 1);
  const origins = ["generated", "recorded", "generated", "recorded"];
  expect(stretches.map(({ origin, keystrokes }) => [origin, keystrokes.length])).toEqual(
    origins.map((origin) => [origin, 50]),
  );
  expect(openings.map(({ origin, keystrokes }) => [origin, keystrokes.length])).toEqual(
    origins.map((origin) => [origin, 1]),
  );
  const all = [...stretches, ...openings];
  expect(new Set(all.map(({ path }) => path)).size).toBe(8);
  for (const cursor of all.flatMap(({ keystrokes }) => keystrokes)) {
    const { prefix, suffix } = slide(cursor, wideWindow);
    expect([countLineEnds(prefix), countLineEnds(suffix)]).toEqual([60, 64]);
  }
});

test("the seed alone decides the typing", () => {
  expect(drawTyping(sources, [], 40, 7)).toEqual(drawTyping(sources, [], 40, 7));
  expect(drawTyping(sources, [], 40, 7)).not.toEqual(drawTyping(sources, [], 40, 8));
});

test("text that repeats cannot give cold requests, and is refused", () => {
  const repeated = { name: "same.ts", lines: Array<string>(400).fill("count += 1;") };
  expect(() => drawTyping([repeated], [], 40, 1)).toThrow("--source has too few distinct places");
});
