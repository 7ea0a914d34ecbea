import { sharedLength } from "../prompt/window.ts";

/**
 * `following`: everything written so far is the draft's. `rejoined`: it departed, and its last word or sign is the
 * draft's again. `adrift`: it has just departed, and may have put one word in the place of another.
 */
export type Alignment = { at: number; state: "following" | "rejoined" | "adrift" };

const word = /[\p{L}\p{N}_$]/u;
const lexemes = /[\p{L}\p{N}_$]+|\s+|./gsu;
/** Past this many lexemes of its own, the text has nothing more to do with the draft. */
const mostLexemes = 96;
/** A name for a name is the commonest difference between two answers. */
const costs = { match: -1, name: 0.5, other: 1.1, gap: 0.7 };

/** Where `draft` goes on after `written`. Both start at the same place in the file. */
export function align(written: string, draft: string): Alignment | undefined {
  const shared = sharedLength(written, draft);
  if (shared === written.length)
    return shared < draft.length ? { at: shared, state: "following" } : undefined;

  let start = shared;
  while (start > 0 && word.test(written[start - 1] ?? "")) start--;
  const ours = written.slice(start).match(lexemes) ?? [];
  const theirs =
    draft
      .slice(start)
      .match(lexemes)
      ?.slice(0, 2 * mostLexemes) ?? [];
  if (ours.length > mostLexemes) return undefined;

  // Edit distance from all but our last lexeme to each start of the draft.
  let row = Array.from({ length: theirs.length + 1 }, (_, j) => j * costs.gap);
  for (const lexeme of ours.slice(0, -1)) row = nextRow(row, lexeme, theirs);

  const last = ours.at(-1) ?? "";
  let best: (Alignment & { cost: number }) | undefined;
  const consider = (cost: number, at: number, state: Alignment["state"]): void => {
    if (!best || cost < best.cost) best = { cost, at, state };
  };
  for (let j = 0, at = start; j < theirs.length; at += theirs[j++]?.length ?? 0) {
    const [lexeme = "", cost = 0] = [theirs[j], row[j]];
    // The last lexeme may be unfinished.
    if (lexeme.startsWith(last)) consider(cost + costs.match, at + last.length, "rejoined");
    else consider(cost + pairCost(last, lexeme), at + lexeme.length, "adrift");
    consider(cost + costs.gap, at, "adrift");
  }
  const overrun = (row.at(-1) ?? 0) + costs.gap;
  return best && best.at < draft.length && best.cost < overrun
    ? { at: best.at, state: best.state }
    : undefined;
}

function pairCost(a: string, b: string): number {
  if (a === b) return a.trim() === "" ? 0 : costs.match;
  return word.test(a) && word.test(b) ? costs.name : costs.other;
}

function nextRow(row: readonly number[], lexeme: string, theirs: readonly string[]): number[] {
  const next = [(row[0] ?? 0) + costs.gap];
  for (const [j, other] of theirs.entries()) {
    const gap = Math.min(row[j + 1] ?? 0, next[j] ?? 0) + costs.gap;
    next.push(Math.min(gap, (row[j] ?? 0) + pairCost(lexeme, other)));
  }
  return next;
}
