import { isBlank } from "#proto/endings/lines";
import type { Language } from "#proto/languages/language";
import type { Cursor } from "../cursor/cursor.ts";
import { type Opener, scanDelimiters } from "./delimiters.ts";
import { skipStringTail } from "./string-tail.ts";

/** What is close to the cursor. It is bounded, so that no rule's cost grows with the file. */
export type Site = {
  language: Language;
  /** The cursor's line, before and after the cursor. */
  lineStart: string;
  lineRest: string;
  /**
   * `end`: nothing follows on the line. `before-line`: the whole line follows, so an answer goes above it.
   * `before-closers`: only brackets, quotes and separators follow.
   */
  position: "end" | "before-line" | "before-closers" | "before-code";
  /** The lines that are not blank, in the file's order. With `before-line`, that line is the first below. */
  above: string[];
  below: string[];
  /** What is open at the cursor, the innermost last, with offsets from the cursor. */
  open: Opener[];
  within: "code" | "string" | "comment";
};

const reach = { beforeChars: 4_000, afterChars: 2_000, lineChars: 400 };

export function readSite({ prefix, suffix, language }: Cursor): Site {
  const after = suffix.slice(0, reach.afterChars);
  const before = skipStringTail(lastLines(prefix), after, language);
  const above = before.split("\n");
  const lineStart = (above.pop() ?? "").slice(-reach.lineChars);
  const [wholeRest = "", ...below] = after.split("\n");
  const lineRest = wholeRest.slice(0, reach.lineChars);
  const position = positionIn(lineStart, lineRest);
  if (position === "before-line") below.unshift(lineStart + wholeRest);

  const open = scanDelimiters(before, language).open.map((each) => ({
    ...each,
    at: each.at - before.length,
  }));
  const inner = open.at(-1)?.kind ?? "bracket";
  const within = inner === "bracket" ? "code" : inner;
  return {
    language,
    lineStart,
    lineRest,
    position,
    above: filled(above),
    below: filled(below),
    open,
    within,
  };
}

const filled = (lines: string[]): string[] =>
  lines.map((line) => line.trimEnd()).filter((line) => line !== "");

function positionIn(lineStart: string, lineRest: string): Site["position"] {
  if (isBlank(lineRest)) return "end";
  if (isBlank(lineStart)) return "before-line";
  return /^[\s)\]}>"'`;,:]*(?:\{\}?\s*)?$/.test(lineRest) ? "before-closers" : "before-code";
}

function lastLines(prefix: string): string {
  if (prefix.length <= reach.beforeChars) return prefix;
  const tail = prefix.slice(-reach.beforeChars);
  return tail.slice(tail.indexOf("\n") + 1);
}
