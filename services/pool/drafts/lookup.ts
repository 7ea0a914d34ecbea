/** `answers` are the model's own earlier ones, each with the text that led to it. */
export type DraftSources = { answers: readonly string[]; code: readonly string[] };

/** What followed the same text elsewhere, and how many characters agreed. */
export type Match = { kind: "answer" | "code"; matchedChars: number; continuation: string };

export const matchLengths = [2, 4, 7, 12, 20, 36] as const;
const continuationChars = 96;

/** Finds the longest end of `written` in the sources, or earlier in itself. Ties go to the first source. */
export function lookUp(written: string, { answers, code }: DraftSources): Match | undefined {
  let best: Match | undefined;
  let level = 0;
  const search = (kind: Match["kind"], text: string): void => {
    // A longer end occurs only where a shorter one does, so each search starts at the last find.
    for (let end = text.length - 1; level < matchLengths.length; level++) {
      const length = matchLengths[level] ?? 0;
      if (length > written.length || length > end) break;
      const at = text.lastIndexOf(written.slice(-length), end - length);
      if (at < 0) break;
      end = at + length;
      best = { kind, matchedChars: length, continuation: text.slice(end, end + continuationChars) };
    }
  };
  for (const text of answers) search("answer", text);
  search("code", written);
  for (const text of code) search("code", text);
  return best;
}
