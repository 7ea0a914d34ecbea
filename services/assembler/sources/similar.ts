import type { Snippet } from "#proto/completion";
import type { Passage } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import { wordsIn } from "../names.ts";
import type { Scope } from "../scope/scope.ts";
import { align, type Place } from "./alignment.ts";

const mostPassages = 6;
/** The evidence at which a passage is as likely to help as not. */
const evenEvidence = 0.7;
const leastEvidence = 0.15;
const usageEvidence = 0.4;
const apartLines = 4;
const declares =
  /^\s*(?:from|import|export|module\.exports|use|class|(?:async )?(?:def|function))\b|\brequire\(|^\s*["']?\w+["']?,?$/;

const isUse = (line: string, name: string): boolean =>
  line.includes(name) && !declares.test(line) && wordsIn(line).includes(name);

const worthOf = (evidence: number): number => evidence ** 2 / (evidence ** 2 + evenEvidence ** 2);

/** The search's hits, and the parts of the edited file that the prompt will not show. */
export function sourcesIn(scope: Scope, cursor: Cursor): Snippet[] {
  const own = cursor.distant.map((text) => ({ path: scope.ownPath, text }));
  return [...scope.hits.filter(({ path }) => scope.speaksLike(path)), ...own];
}

/** The first places that do not overlap. Each is worth less, since one before it may already do. */
function choose(ranked: Place[]): Passage[] {
  const chosen: Place[] = [];
  for (const place of ranked) {
    if (chosen.length === mostPassages) break;
    const overlaps = ({ lines, focus }: Place): boolean =>
      lines === place.lines && Math.abs(focus - place.focus) < apartLines;
    if (!chosen.some(overlaps)) chosen.push(place);
  }
  return chosen.map(({ evidence, ...passage }, rank) => ({
    kind: "passage",
    ...passage,
    value: worthOf(evidence) * 0.75 ** rank,
  }));
}

/**
 * Passages that run like the code at the cursor, and so may show how it goes on.
 * `expected` gives the chance of each name that is likely to come: a use of it shows more than its signature.
 */
export function findSimilar(
  sources: Snippet[],
  cursor: Cursor,
  expected = new Map<string, number>(),
): Passage[] {
  const names = [...expected];
  const usage = (line = ""): number =>
    names.reduce((best, [name, value]) => (value > best && isUse(line, name) ? value : best), 0);
  const { places } = align(sources, cursor);
  for (const place of places) place.evidence += usageEvidence * usage(place.lines[place.focus]);
  return choose(
    places.filter(({ evidence }) => evidence > leastEvidence).sort((a, b) => b.evidence - a.evidence),
  );
}

/** Ranks by (1 − c) × context score + c × answer score, each as a share of its best. */
export function findSimilarToAnswer(
  sources: Snippet[],
  cursor: Cursor,
  { text, confidence }: { text: string; confidence: number },
): Passage[] {
  const { places, likenessTo } = align(sources, cursor);
  const [answered = ""] = text.split("\n", 1);
  const likeness = answered.trim() ? likenessTo(cursor.head + answered) : () => 0;
  const scored = places.map((place) => ({ place, context: place.evidence, answer: likeness(place) ** 2 }));
  const bestContext = scored.reduce((best, { context }) => Math.max(best, context), Number.EPSILON);
  const bestAnswer = scored.reduce((best, { answer }) => Math.max(best, answer), Number.EPSILON);
  const ranked = scored
    .map(({ place, context, answer }) => ({
      // The shares rank. Whether the best is good enough is judged on the scores themselves.
      place: { ...place, evidence: (1 - confidence) * context + confidence * Math.max(answer, context) },
      rank: ((1 - confidence) * context) / bestContext + (confidence * answer) / bestAnswer,
    }))
    .filter(({ place }) => place.evidence > leastEvidence)
    .sort((a, b) => b.rank - a.rank);
  const passages = choose(ranked.map(({ place }) => place));
  // Packing goes by value, which must not undo the ranking.
  let ceiling = 1;
  return passages.map((passage) => {
    ceiling = Math.min(ceiling, passage.value);
    return { ...passage, value: ceiling };
  });
}
