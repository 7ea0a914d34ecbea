import { type Random, shuffled } from "../../bench/workload/random.ts";
import type { Case } from "../case.ts";
import { hasSubstance, type Outline } from "./outline.ts";
import type { Span } from "./syntax/structure.ts";

/** Offsets in the file: the cursor, and the end of what is to be typed there. */
export type Target = { kind: Case["kind"]; start: number; end: number };

export const maxCasesInStretch = 16;
const linesForEachStatement = 7;
const maxStatementsInStretch = 2;
const maxStatementLines = 6;

export const linesOf = ({ first, last }: Span): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** One time in four at the start, else at any character before `limit` that leaves something to type. */
export function cutSpan(
  outline: Outline,
  span: Span,
  random: Random,
  limit = Infinity,
): Omit<Target, "kind"> {
  const { text, lines, language } = outline;
  const start = lines[span.first]?.start ?? 0;
  const end = lines[span.last]?.end ?? 0;
  const inside = lines
    .slice(span.first, span.last + 1)
    .flatMap((line) => (line.isCode ? linesOf({ first: line.start + 1, last: line.end - 1 }) : []));
  const points = inside.filter(
    (at) => at <= limit && text.slice(at, end).isWellFormed() && hasSubstance(text.slice(at, end), language),
  );
  return { start: random(4) === 0 ? start : (points[random(points.length)] ?? start), end };
}

/** Those of several lines come first: the rest of any other is also the rest of a line. */
function chooseStatements({ blocks, lines }: Outline, hole: Span, random: Random): Span[] {
  const fit = blocks.flat().filter(({ first, last }) => {
    if (first < hole.first || last > hole.last || last - first >= maxStatementLines) return false;
    return lines[first]?.isCode && lines.slice(first, last + 1).every((line) => !line.isUnfit);
  });
  const isLong = (span: Span): number => Number(span.last > span.first);
  const chosen: Span[] = [];
  for (const span of shuffled(fit, random).sort((a, b) => isLong(b) - isLong(a))) {
    if (chosen.every(({ first, last }) => last < span.first || span.last < first)) chosen.push(span);
  }
  const codeLines = lines.slice(hole.first, hole.last + 1).filter((line) => line.isCode).length;
  return chosen.slice(0, Math.min(maxStatementsInStretch, Math.round(codeLines / linesForEachStatement)));
}

/** A statement that holds others is cut above them: inside one, the statement being typed would be that one. */
function cutStatement(outline: Outline, span: Span, random: Random): Target {
  const inner = outline.blocks.flat().filter(({ first }) => first > span.first && first <= span.last);
  const limit = Math.min(...inner.map(({ first }) => outline.lines[first]?.start ?? Infinity));
  return { kind: "statement", ...cutSpan(outline, span, random, limit) };
}

/** In order, and with no line in two of them. */
export function chooseTargets(outline: Outline, hole: Span, random: Random): Target[] {
  const statements = chooseStatements(outline, hole, random);
  const covered = new Set(statements.flatMap(linesOf));
  const lines = linesOf(hole).filter((line) => outline.lines[line]?.isCode && !covered.has(line));
  const targets: Target[] = [
    ...statements.map((span) => cutStatement(outline, span, random)),
    ...shuffled(lines, random).map(
      (line): Target => ({ kind: "line", ...cutSpan(outline, { first: line, last: line }, random) }),
    ),
  ];
  return targets.slice(0, maxCasesInStretch).sort((a, b) => a.start - b.start);
}
