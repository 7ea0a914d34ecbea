/** `answer` is one of the model's own earlier answers, with the text that led to it. */
export type DraftSource = { kind: "answer" | "code"; text: string };

/** What followed the same text elsewhere, and how many characters agreed. */
export type Match = { kind: DraftSource["kind"]; matchedChars: number; continuation: string };

export const matchLengths = [2, 4, 7, 12, 20, 36] as const;
const continuationChars = 96;

/** Finds the longest end of `written` in the sources, or earlier in itself. Ties go to the first source. */
export function lookUp(written: string, sources: readonly DraftSource[]): Match | undefined {
  let best: Match | undefined;
  let level = 0;
  const [answers, code] = [
    sources.filter((s) => s.kind === "answer"),
    sources.filter((s) => s.kind === "code"),
  ];
  for (const { kind, text } of [...answers, { kind: "code" as const, text: written }, ...code]) {
    // A longer end occurs only where a shorter one does, so each search starts at the last find.
    for (let end = text.length - 1; level < matchLengths.length; level++) {
      const length = matchLengths[level] ?? 0;
      if (length > written.length || length > end) break;
      const at = text.lastIndexOf(written.slice(-length), end - length);
      if (at < 0) break;
      end = at + length;
      best = { kind, matchedChars: length, continuation: text.slice(end, end + continuationChars) };
    }
  }
  return best;
}
