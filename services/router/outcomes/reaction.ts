import { closersOf, describeEdit, type Place } from "../documents/edit.ts";

/** What the text at the cursor says about a suggestion, leaving time aside. */
export type Reaction =
  /** What was typed begins it. That may be nothing. */
  | { kind: "following" }
  | { kind: "completed"; exactly: boolean }
  /** `agreed` is the part of the prefix before the first character that differs. */
  | { kind: "departed"; outcome: "partial" | "rejected"; agreed: string }
  | { kind: "left" };

const isSpace = (character: string | undefined): boolean => character === " " || character === "\t";

/** How far each text reaches before they differ. Spaces do not count: editors indent, and habits vary. */
function agree(typed: string, suggested: string): { inTyped: number; inSuggested: number } {
  let [inTyped, inSuggested] = [0, 0];
  for (; ; inTyped++, inSuggested++) {
    while (isSpace(typed[inTyped])) inTyped++;
    while (isSpace(suggested[inSuggested])) inSuggested++;
    if (inTyped === typed.length || typed[inTyped] !== suggested[inSuggested])
      return { inTyped, inSuggested };
  }
}

/** A first letter or two in common is chance. A whole word is use. */
function holdsWholeWord(suggested: string, length: number): boolean {
  const word = /[\p{L}\p{N}_]+/u.exec(suggested);
  return !!word && word.index + word[0].length <= length;
}

export function readReaction(offered: Place, suggested: string, now: Place): Reaction {
  const edit = describeEdit(offered, now);
  if (edit.kind !== "typed") return { kind: "left" };
  const typed = edit.text;
  if (typed === "") return { kind: "following" };

  const { inTyped, inSuggested } = agree(typed, suggested);
  const rest = suggested.slice(inSuggested).trimEnd();
  if (rest === "") return { kind: "completed", exactly: inTyped === typed.length };
  if (inTyped < typed.length) {
    const outcome = holdsWholeWord(suggested, inSuggested) ? "partial" : "rejected";
    return { kind: "departed", outcome, agreed: now.prefix.slice(0, inTyped - typed.length) };
  }
  const closers = closersOf(now.suffix);
  const autoClosed = closers.slice(0, Math.max(0, closers.length - closersOf(offered.suffix).length));
  // Only punctuation is left, and the editor has written the start of it.
  const closed = closersOf(rest) === rest && autoClosed[0] === rest[0];
  return closed ? { kind: "completed", exactly: true } : { kind: "following" };
}
