import { expect, test } from "vitest";
import { sourceFile } from "../testing/samples.ts";
import { drawCuts } from "./cuts.ts";

test("a cut splits a real line, hides its rest, and extends the last prefix of its file", () => {
  const sources = [sourceFile("left"), sourceFile("right")];
  const cuts = drawCuts(sources, 40, 1);
  expect(cuts).toHaveLength(40);
  expect(new Set(cuts.map(({ path }) => path)).size).toBe(2);
  for (const [index, { path, prefix, rest, suffix }] of cuts.entries()) {
    const text = sources.find(({ name }) => path.endsWith(name))?.lines.join("\n");
    expect(text).toContain(prefix + rest + suffix);
    expect(rest).toMatch(/^.+$/);
    expect(suffix).toMatch(/^(\n|$)/);
    const previous = cuts[index - 1];
    if (previous?.path === path) expect(prefix.startsWith(previous.prefix + previous.rest)).toBe(true);
  }
  expect(new Set(cuts.map(({ rest }) => rest.length)).size).toBeGreaterThan(10);
});
