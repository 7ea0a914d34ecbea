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
  const lines = [...wanted.lines].sort((a, b) => a - b).map((line) => ({ first: line, last: line }));
  const candidates = [
    ...shuffled(
      outline.blocks.flatMap((block) => runsOf(block, count, wanted.size)),
      random,
    ),
    ...shuffled(runsOf(lines, count, wanted.size), random),
  ];
  const holes: Span[] = [];
  for (const candidate of candidates) {
    const overlaps = ({ first, last }: Span): boolean => first <= candidate.last && candidate.first <= last;
    if (!wanted.taken.some(overlaps) && !holes.some(overlaps)) holes.push(candidate);
  }
  return holes;
}
