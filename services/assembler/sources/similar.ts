import type { Snippet } from "#proto/completion";
import type { Candidate } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import type { Scope } from "../scope/scope.ts";
import { align, type Place } from "./alignment.ts";

const mostPassages = 6;
/** The evidence at which a passage is as likely to help as not. */
const evenEvidence = 1;
const apartLines = 4;

const worthOf = (evidence: number): number => evidence ** 2 / (evidence ** 2 + evenEvidence ** 2);

/** The search's hits, and the parts of the edited file that the prompt will not show. */
export function sourcesIn(scope: Scope, cursor: Cursor): Snippet[] {
  const own = cursor.distant.map((text) => ({ path: scope.ownPath ?? "untitled", text }));
  return [...scope.hits.filter(({ path }) => scope.speaksLike(path)), ...own];
}

/** The first places that do not overlap. Each is worth less, since one before it may already do. */
function choose(ranked: Place[]): Candidate[] {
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

/** Passages that run like the code at the cursor, and so may show how it goes on. */
export function findSimilar(sources: Snippet[], cursor: Cursor): Candidate[] {
  const places = align(sources, cursor).places.filter(({ evidence }) => evidence > 0.1);
  return choose(places.sort((a, b) => b.evidence - a.evidence));
}

/** Ranks by (1 − c) × context score + c × answer score, each as a share of its best. */
export function findSimilarToAnswer(
  sources: Snippet[],
  cursor: Cursor,
  { text, confidence }: { text: string; confidence: number },
): Candidate[] {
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
    .filter(({ place }) => place.evidence > 0.1)
    .sort((a, b) => b.rank - a.rank);
  const passages = choose(ranked.map(({ place }) => place));
  let ceiling = 1;
  return passages.map((passage) => {
    ceiling = Math.min(ceiling, passage.value);
    return { ...passage, value: ceiling };
  });
}
