import { hasWord, isBlank } from "#proto/endings/lines";
import type { Cursor } from "../cursor/cursor.ts";
import type { Language } from "../cursor/language.ts";
import { type Opener, scanDelimiters } from "./delimiters.ts";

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
  const before = skipStringTail(lastLines(prefix), language);
  const above = before.split("\n");
  const lineStart = (above.pop() ?? "").slice(-reach.lineChars);
  const [wholeRest = "", ...below] = suffix.slice(0, reach.afterChars).split("\n");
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

/** A window may start inside a long string. Taking its closing quote for an opening one would invert the rest. */
function skipStringTail(text: string, { longQuotes, lineComment }: Language): string {
  const [first] = longQuotes
    .map((quote) => ({ quote, at: text.indexOf(quote) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return text;
  const after = text.slice(first.at + first.quote.length);
  if (!/^[;,)]*\n/.test(after)) return text;

  const ahead = text.slice(0, first.at);
  const lastLine = ahead.trimEnd().split("\n").at(-1) ?? "";
  const isComment = lineComment !== undefined && lastLine.trimStart().startsWith(lineComment);
  const isTagged = first.quote === "`" ? /\w$/.test(ahead) : /\b[bfru]{1,2}$/i.test(ahead);
  const opens = /(?:[:=(,[+\\]|return)$/.test(lastLine) || (isTagged && after[0] === "\n");
  const isFileStart = !hasWord(ahead) && !/[ \t]$/.test(ahead);
  return opens || isComment || isFileStart ? text : after.slice(after.indexOf("\n") + 1);
}
