import type { Snippet } from "#proto/completion";
import { indentOf, isBlank } from "#proto/endings/lines";
import { findLanguage } from "#proto/languages/language";
import type { GenerateRequest } from "#proto/pool";
import type { Bytes } from "../engines/engine.ts";
import { sharedLength } from "./window.ts";

/** A window's tokens. Those after the first `kept` are healed: the model must write `tail` in their place. */
export type Prefix = { tokens: number[]; kept: number; tail: Bytes };

type Room = {
  window: string;
  /** The window as `read` gives it. */
  plain: Prefix;
  read(window: string): Prefix;
  /** Those before the anchor. A change there would have the whole suffix computed again. */
  fixedTokens: number;
  mostTokens: number;
};

/** Moves neither the window nor the anchor, so the next prompt shares everything above the cursor's line. */
export function addLateSnippets(request: GenerateRequest, room: Room): Prefix & { used: number } {
  const { lateSnippets = [], lineComment = "" } = request;
  const { window, plain, read, fixedTokens, mostTokens } = room;
  let best = { ...plain, used: 0 };
  const wholeLine = window.includes("\n") || window === request.prefix;
  if (lateSnippets.length === 0 || !wholeLine || !admitsComments(request)) return best;
  for (let used = 1; used <= lateSnippets.length; used++) {
    const prefix = read(withComments(window, lateSnippets.slice(0, used), lineComment));
    const shared = Math.min(prefix.kept, sharedLength(prefix.tokens, plain.tokens));
    if (prefix.tokens.length > mostTokens || shared < fixedTokens) break;
    best = { ...prefix, used };
  }
  return best;
}

/**
 * Whether a line put above the cursor's would be read as a comment, and leave the statement as it is. Quotes are
 * only counted: a miscount costs a snippet, or puts one in a string, and neither reaches the user's file.
 */
function admitsComments({ prefix, path, lineComment }: GenerateRequest): boolean {
  const above = prefix.slice(0, prefix.lastIndexOf("\n") + 1);
  if (!lineComment || above.endsWith("\\\n")) return false;
  return findLanguage(undefined, path).longQuotes.every((quote) => above.split(quote).length % 2 === 1);
}

/** A lone line is a signature, which says more than its path would for the same tokens. */
function linesOf({ path, text }: Snippet): string[] {
  const lines = text.split("\n").filter((line) => !isBlank(line));
  return lines.length > 1 ? [path.replace(/\s*[\r\n]\s*/g, " "), ...lines] : lines;
}

/** The window with the snippets as comments above its last line, the first of them nearest. */
function withComments(window: string, snippets: readonly Snippet[], lineComment: string): string {
  const lineStart = window.lastIndexOf("\n") + 1;
  const line = window.slice(lineStart);
  const comments = snippets
    .toReversed()
    .flatMap(linesOf)
    .map((text) => `${indentOf(line)}${lineComment} ${text}\n`);
  // With nothing typed yet, the likeliest line to follow a comment is another comment.
  return window.slice(0, lineStart) + comments.join("") + (isBlank(line) ? "\n" : "") + line;
}
