import type { Scope } from "../stop.ts";
import { type AnswerLine, indentWidth } from "./lines.ts";

/** Where the answer leaves its block. A blank line is no end, and `} else {` carries on. */
export function findScopeEnd(answer: string, lines: readonly AnswerLine[], scope: Scope): number | undefined {
  let { entered, openQuote } = scope;
  for (const line of lines) {
    const quoted = openQuote !== undefined;
    openQuote = quoteAfter(answer.slice(line.start, line.end), openQuote, scope.longQuotes);
    const depth = indentWidth(line.text) - scope.indent;
    if (depth > 0 && !quoted) entered = true;
    if (quoted || depth > 0 || (depth === 0 && !entered)) continue;
    if (line.start === 0) continue;

    const code = line.text.trimStart();
    if (scope.margins.some((margin) => code.startsWith(margin))) continue;
    if (!line.complete && mayBecome(code, scope.margins)) return undefined;
    if (depth < 0) return line.start;

    const word = /^\w*/.exec(code)?.[0] ?? "";
    const words = [...scope.continuations, ...scope.closers];
    if (!line.complete && word === code && mayBecome(code, words)) return undefined;
    if (code.startsWith("{") || scope.continuations.includes(word)) continue;
    if (!/^[)\]}]|^<\//.test(code) && !scope.closers.includes(word)) return line.start;

    // What follows a closer decides: `} else {` and `) {` go on, and `});` does not.
    const branch = /^\} ?([a-z]+)\W/.exec(code)?.[1];
    if (scope.closed && branch && !scope.continuations.includes(branch)) return line.start;
    if (!line.complete) return undefined;
    if (!/(?:[([{:]|=>)(?:\s+(?:\/\/|#).*)?$/.test(code)) return scope.closed ? line.start : line.end;
  }
  return undefined;
}

function mayBecome(start: string, candidates: readonly string[]): boolean {
  return candidates.some((candidate) => candidate.startsWith(start));
}

function quoteAfter(line: string, open: string | undefined, quotes: readonly string[]): string | undefined {
  if (open !== undefined) return isOdd(line, open) ? undefined : open;
  return quotes.find((quote) => isOdd(line, quote));
}

function isOdd(line: string, quote: string): boolean {
  return line.split(quote).length % 2 === 0;
}
