import type { Snippet } from "#proto/completion";
import { indentOf, isBlank } from "#proto/endings/lines";
import { findLanguage } from "#proto/languages/language";
import type { GenerateRequest } from "#proto/pool";

type Place = Pick<GenerateRequest, "prefix" | "path" | "lineComment">;

/**
 * Whether a line put above the cursor's would be read as a comment, and leave the statement as it is. Quotes are
 * only counted: a miscount costs a snippet, or puts one in a string, and neither reaches the user's file.
 */
export function admitsComments({ prefix, path, lineComment }: Place): boolean {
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
export function withComments(window: string, snippets: readonly Snippet[], lineComment: string): string {
  const lineStart = window.lastIndexOf("\n") + 1;
  const line = window.slice(lineStart);
  const comments = snippets
    .toReversed()
    .flatMap(linesOf)
    .map((text) => `${indentOf(line)}${lineComment} ${text}\n`);
  // With nothing typed yet, the likeliest line to follow a comment is another comment.
  return window.slice(0, lineStart) + comments.join("") + (isBlank(line) ? "\n" : "") + line;
}
