import type { Snippet } from "#proto/completion";
import { codeLines } from "../code-lines.ts";
import type { Cursor } from "../cursor.ts";
import { type Overlap, weighTerms } from "./terms.ts";

/** A line of other code that might stand where the cursor's does. `lines` has no blank ones. */
export type Place = { path: string; lines: string[]; focus: number; evidence: number };

export type Alignment = {
  /** Each line of each source, with the evidence that the text round the cursor gives for it. */
  places: Place[];
  /** How like `line` a place's own line is, from 0 to 1. */
  likenessTo(line: string): (place: Place) => number;
};

const weights = { head: 1.2, sameStart: 1.7, above: [1, 0.55, 0.3, 0.2], below: [0.6, 0.25] };
/** What is left of the evidence for a line that starts otherwise than the cursor's. */
const departing = { withTail: 0.9, without: 0.5 };
const halfTellingMass = 12;

/** A closing brace in common says little, and a very long line no more than a long one. */
const telling = ({ mass }: Overlap): number => mass / (mass + halfTellingMass);

/** Lays the lines round the cursor over every line of the sources. Rare terms in common count the most. */
export function align(sources: Snippet[], cursor: Cursor): Alignment {
  const texts = sources.map(({ path, text }) => ({
    path,
    lines: codeLines(text, cursor.inComment ? undefined : cursor.language),
  }));
  const { terms, overlapWith } = weighTerms(texts.map(({ lines }) => lines));
  const termsOf = new Map(texts.map(({ lines }, at) => [lines, terms[at] ?? []]));
  const neighbours = [
    ...weights.above.map((weight, at) => ({
      weight,
      offset: -1 - at,
      overlap: overlapWith(cursor.above[at] ?? ""),
    })),
    ...weights.below.map((weight, at) => ({
      weight,
      offset: 1 + at,
      overlap: overlapWith(cursor.below[at] ?? ""),
    })),
  ];
  const start = cursor.head.trimStart();
  const head = overlapWith(start);
  // The name being typed, with what stands just before it.
  const tail = start.slice(-(cursor.typed.length + 4));

  const places: Place[] = [];
  for (const { path, lines } of texts) {
    const own = termsOf.get(lines) ?? [];
    for (const [focus, line] of lines.entries()) {
      let evidence = 0;
      for (const { weight, offset, overlap } of neighbours) {
        if (focus + offset >= 0)
          evidence += weight * telling(overlap) * overlap.ofBoth(own[focus + offset]) ** 2;
      }
      if (line.trimStart().startsWith(start)) evidence += weights.sameStart * telling(head);
      else {
        evidence += weights.head * telling(head) * head.ofWanted(own[focus]) ** 2;
        evidence *= line.includes(tail) ? departing.withTail : departing.without;
      }
      places.push({ path, lines, focus, evidence });
    }
  }
  return {
    places,
    likenessTo(line) {
      const overlap = overlapWith(line);
      return ({ lines, focus }) => overlap.ofBoth(termsOf.get(lines)?.[focus]);
    },
  };
}
