import { type Random, shuffled } from "../../bench/workload/random.ts";
import type { Outline } from "./outline.ts";
import type { Span } from "./syntax/structure.ts";

/** In lines that can hold a case. `maxLines` counts all lines: those between two cases cost prefill. */
export type HoleSize = { least: number; enough: number; most: number; maxLines: number };

/** From each unit, the shortest run of units that has enough, or else the longest that fits. */
function runsOf(units: Span[], count: (span: Span) => number, size: HoleSize): Span[] {
  return units.flatMap((unit, index) => {
    if (count(unit) === 0) return [];
    let run: Span | undefined;
    for (const next of units.slice(index, index + size.maxLines)) {
      const longer = { first: unit.first, last: next.last };
      if (longer.last - longer.first >= size.maxLines || count(longer) > size.most) break;
      if (count(next) > 0) run = longer;
      if (count(longer) >= size.enough) break;
    }
    return run && count(run) >= size.least ? [run] : [];
  });
}

/**
 * Holes that overlap neither each other nor `taken`, in a random order. They are whole statements of one block,
 * so that what surrounds them still parses; runs of lines fill the room that those leave.
 */
export function findHoles(
  outline: Outline,
  wanted: { lines: ReadonlySet<number>; size: HoleSize; taken: Span[] },
  random: Random,
): Span[] {
  const before = [0];
  for (const index of outline.lines.keys()) {
    before.push((before[index] ?? 0) + (wanted.lines.has(index) ? 1 : 0));
  }
  const count = ({ first, last }: Span): number => (before[last + 1] ?? 0) - (before[first] ?? 0);
  const holes: Span[] = [];
  const used = new Uint8Array(outline.lines.length);
  for (const { first, last } of wanted.taken) used.fill(1, first, last + 1);
  const isFree = ({ first, last }: Span): boolean => !used.subarray(first, last + 1).includes(1);
  function take(candidates: Span[]): void {
    for (const candidate of shuffled(candidates, random)) {
      if (!isFree(candidate)) continue;
      holes.push(candidate);
      used.fill(1, candidate.first, candidate.last + 1);
    }
  }
  take(outline.blocks.flatMap((block) => runsOf(block, count, wanted.size)));

  // Holes taken at random leave gaps between them, which may have room for more.
  for (let found = -1; found < holes.length; ) {
    found = holes.length;
    const gaps: Span[][] = [[]];
    for (const line of wanted.lines) {
      const span = { first: line, last: line };
      if (isFree(span)) gaps.at(-1)?.push(span);
      else gaps.push([]);
    }
    take(gaps.flatMap((gap) => runsOf(gap, count, wanted.size)));
  }
  return holes;
}
