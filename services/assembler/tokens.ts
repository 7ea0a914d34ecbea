import type { Snippet } from "#proto/completion";

/** Roughly how a code model's tokenizer splits: short runs of letters, single digits, pairs of signs. */
const piece = / ?(?:[A-Z]?[a-z]{1,7}|[A-Z]{1,3})| ?[!-/:-@[-`{-~]{1,2}|\n[ \t]{0,16}| {1,16}|./gs;
/** The marker or comment sign before a path, and the line ends round a snippet. */
const framingTokens = 4;

/** The assembler knows no vocabulary, so this errs on the high side. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return (text.match(piece)?.length ?? 0) + extraBytes;
}

export const headingTokens = (path: string): number => estimateTokens(path) + framingTokens;

export const snippetTokens = ({ path, text }: Snippet): number => headingTokens(path) + estimateTokens(text);

export const totalTokens = (snippets: Snippet[]): number =>
  snippets.reduce((sum, snippet) => sum + snippetTokens(snippet), 0);

/** As many whole lines as fit, from the first. */
export function cutToLines(text: string, roomTokens: number): string {
  if (estimateTokens(text) <= roomTokens) return text;
  const kept: string[] = [];
  let room = roomTokens;
  for (const line of text.split("\n")) {
    room -= estimateTokens(kept.length > 0 ? `\n${line}` : line);
    if (room < 0) break;
    kept.push(line);
  }
  return kept.join("\n").trimEnd();
}
