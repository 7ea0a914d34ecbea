import fc from "fast-check";
import { expect, it } from "vitest";
import { pickBest } from "./best.ts";

it("picks what a full sort would", () => {
  const lists = fc.array(fc.array(fc.integer({ min: 1, max: 30 }), { size: "medium" }));
  const property = fc.property(lists, fc.integer({ min: 1, max: 20 }), (all, count) => {
    const sources = all.map((scores) => ({ met: [...scores.keys()], scores: Float32Array.from(scores) }));
    const flat = all.flatMap((scores, source) => scores.map((score, id) => ({ source, id, score })));
    expect(pickBest(sources, count)).toEqual(flat.sort((a, b) => b.score - a.score).slice(0, count));
  });
  fc.assert(property, { seed: 1 });
});
