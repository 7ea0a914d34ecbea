import type { Snippet } from "#proto/completion";
import type { Cursor } from "../cursor.ts";
import { countEach } from "../names.ts";

/** A line of other code that might stand where the cursor's does. `lines` has no blank ones. */
export type Place = { path: string; lines: string[]; focus: number; evidence: number };

export type Alignment = {
  /** Each line of each source, with the evidence that the text round the cursor gives for it. */
  places: Place[];
  /** How like `line` a place's own line is, from 0 to 1. */
  likenessTo(line: string): (place: Place) => number;
};

const mostLineChars = 240;
const term = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[\u0080-\uffff]+|[^\w\s]/g;
const weights = { head: 1.2, sameStart: 0.5, above: [1, 0.55, 0.3, 0.2], below: [0.6, 0.25] };

/** Words are split into their parts, so `user_id` resembles `orderId`. */
const termsOf = (line: string): string[] => [
  ...new Set(
    line.toLowerCase() === line ? line.match(term) : line.match(term)?.map((part) => part.toLowerCase()),
  ),
];

/** Lays the lines round the cursor over every line of the sources. Rare terms in common count the most. */
export function align(sources: Snippet[], cursor: Cursor): Alignment {
  const texts = sources.map(({ path, text }) => {
    const lines = text.split("\n").filter((line) => line.trim());
    return { path, lines, terms: lines.map((line) => termsOf(line.slice(0, mostLineChars))) };
  });
  const counts = countEach(texts.flatMap(({ terms }) => terms).flat());
  // A few short sources would make every term look common.
  const lineCount = 200 + texts.reduce((sum, { lines }) => sum + lines.length, 0);
  const rarities = new Map([...counts].map(([part, count]) => [part, Math.log(lineCount / (count + 1))]));
  const rarity = (part: string): number => rarities.get(part) ?? Math.log(lineCount);
  const massOf = (terms: Iterable<string>): number => {
    let mass = 0;
    for (const part of terms) mass += rarity(part);
    return mass;
  };

  const compareWith = (line: string) => {
    const wanted = new Set(termsOf(line));
    const mass = massOf(wanted);
    const overlap = (terms: string[] = []): { ofWanted: number; ofBoth: number } => {
      let shared = 0;
      for (const part of terms) if (wanted.has(part)) shared += rarity(part);
      if (shared === 0) return { ofWanted: 0, ofBoth: 0 };
      return { ofWanted: shared / mass, ofBoth: (2 * shared) / (mass + massOf(terms)) };
    };
    // A closing brace in common says little, and a long line no more than a fairly long one.
    return { overlap, telling: mass / (mass + 12) };
  };
  const neighbours = [
    ...weights.above.map((weight, at) => ({
      weight,
      offset: -1 - at,
      ...compareWith(cursor.above[at] ?? ""),
    })),
    ...weights.below.map((weight, at) => ({
      weight,
      offset: 1 + at,
      ...compareWith(cursor.below[at] ?? ""),
    })),
  ];
  const start = cursor.head.trimStart();
  const head = compareWith(start);
  // The name being typed, with what stands just before it.
  const tail = start.slice(-(cursor.typed.length + 4));

  const places = texts.flatMap(({ path, lines, terms }) =>
    lines.map((line, focus) => {
      let evidence = 0;
      for (const { weight, offset, overlap, telling } of neighbours)
        evidence += weight * telling * overlap(terms[focus + offset]).ofBoth ** 2;
      if (start === "") return { path, lines, focus, evidence };
      if (line.trimStart().startsWith(start)) evidence += (weights.head + weights.sameStart) * head.telling;
      else {
        evidence += weights.head * head.telling * head.overlap(terms[focus]).ofWanted ** 2;
        evidence *= line.includes(tail) ? 0.9 : 0.5;
      }
      return { path, lines, focus, evidence };
    }),
  );
  const termsByLines = new Map(texts.map(({ lines, terms }) => [lines, terms]));
  return {
    places,
    likenessTo(line) {
      const { overlap } = compareWith(line);
      return ({ lines, focus }) => overlap(termsByLines.get(lines)?.[focus]).ofBoth;
    },
  };
}
