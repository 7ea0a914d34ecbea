import { countLines, describeEdit, type Place, wholeLines } from "./edit.ts";

const nearLines = 24;
/** A landmark with fewer visible characters could be found by chance. */
const landmark = { chars: 100, leastVisibleChars: 20 };

export const lastLines = (text: string, count: number): string => text.split("\n").slice(-count).join("\n");

/** The text within `lines` lines of the cursor. */
export function surroundings({ prefix, suffix }: Place, lines: number): string {
  return lastLines(prefix, lines + 1) + suffix.split("\n", lines + 1).join("\n");
}

/** The text just above the cursor's line or, at the top of a file, just below it. */
function landmarkOf({ prefix, suffix }: Place): string | undefined {
  const above = wholeLines(prefix).slice(-landmark.chars);
  const below = suffix.replace(/^[^\n]*/, "").slice(0, landmark.chars);
  return [above, below].find((text) => text.replace(/\s/g, "").length >= landmark.leastVisibleChars);
}

function isInSight(from: Place, other: Place): boolean {
  const text = landmarkOf(other);
  return !!text && surroundings(from, nearLines + countLines(text)).includes(text);
}

/** Whether two requests are within a couple of dozen lines in the same text. No request has line numbers. */
export function isNear(old: Place, next: Place): boolean {
  const edit = describeEdit(old, next);
  if (edit.kind === "typed") return countLines(edit.text) <= nearLines + 1;
  if (edit.kind === "elsewhere") return isInSight(old, next) || isInSight(next, old);
  return countLines(old.prefix) - countLines(next.prefix) <= nearLines;
}
