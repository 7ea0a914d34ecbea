import type { Snippet } from "#proto/completion";
import { redactSecrets } from "#proto/secrets";
import { toPlainText } from "#proto/text";

export type Chunk = { text: string; words: Set<string> };
export type OpenFile = { path: string; chunks: Chunk[]; sameLanguage: boolean };

export const snippetLimits = { count: 4, lines: 20, chars: 1_200 } as const;
/** Of a long file, only this much on each side of its last edit is searched. */
const reachChars = 16_000;
/** A longer line is data or minified code. */
const lineChars = 300;
const queryLines = 30;
const queryChars = 2_000;
/** Words of the cursor's line count this many times. */
const cursorWeight = 3;

/** Names, and their parts: `totalPrice` also gives `total` and `price`. */
function wordsOf(text: string): Set<string> {
  const names = [...new Set(text.match(/[\p{L}_][\p{L}\d_]{2,63}/gu))];
  const parts = names.flatMap((name) => [name, ...name.split(/_|(?<=\p{Ll})(?=\p{Lu})/u)]);
  return new Set(parts.filter((part) => part.length > 2).map((part) => part.toLowerCase()));
}

/** Runs of whole lines that overlap by half, so that no short definition is only ever cut in two. */
export function chunksOf({ text, editedAt }: { text: string; editedAt: number }): Chunk[] {
  const start = Math.max(0, editedAt - reachChars);
  const end = start + 2 * reachChars;
  const lines = redactSecrets(toPlainText(text.slice(start, end)))
    .split("\n")
    .slice(start > 0 ? 1 : 0, end < text.length ? -1 : undefined)
    .filter((line) => line.length <= lineChars);
  const chunks: Chunk[] = [];
  for (let first = 0; first < lines.length; ) {
    let count = Math.min(snippetLimits.lines, lines.length - first);
    const joined = (): string => lines.slice(first, first + count).join("\n");
    while (joined().length > snippetLimits.chars) count--;
    if (joined().trim()) chunks.push({ text: joined(), words: wordsOf(joined()) });
    first += first + count === lines.length ? count : Math.ceil(count / 2);
  }
  return chunks;
}

/**
 * The chunk of each file that shares the most, and the rarest, words with the code before the cursor; the best first.
 * `files` come most recently used first, which settles ties.
 */
export function rankSnippets(prefix: string, files: OpenFile[]): Snippet[] {
  const near = prefix.slice(-queryChars).split("\n").slice(-queryLines);
  const cursorLine = near.at(-1) ?? "";
  const cursorWords = wordsOf(cursorLine);
  const query = [...wordsOf(near.join("\n"))];
  const typed = /[\p{L}\d_]{3,}$/u.exec(cursorLine.slice(-64))?.[0].toLowerCase();

  const chunks = files.flatMap((file) => {
    // An import names a file by its stem.
    const stem = wordsOf(file.path.replace(/^.*\/|\.\w+$/g, ""));
    return file.chunks.map(({ text, words }) => {
      const has = (word: string): boolean =>
        word === typed
          ? [...stem, ...words].some((name) => name.startsWith(word))
          : stem.has(word) || words.has(word);
      return { file, text, shared: query.filter(has) };
    });
  });
  const holders = new Map<string, number>();
  for (const { shared } of chunks) for (const word of shared) holders.set(word, (holders.get(word) ?? 0) + 1);
  const weigh = (word: string): number =>
    Math.log(1 + chunks.length / (holders.get(word) ?? 1)) * (cursorWords.has(word) ? cursorWeight : 1);
  const ranked = chunks
    .map((chunk) => ({ ...chunk, score: chunk.shared.reduce((sum, word) => sum + weigh(word), 0) }))
    .map((chunk) => ({ ...chunk, score: chunk.file.sameLanguage ? chunk.score : chunk.score / 2 }))
    .sort((a, b) => b.score - a.score);

  const best = new Map<OpenFile, Snippet>();
  for (const { file, text, score } of ranked) {
    // With nothing in common, as in a new file, the last file in its language is still the best guess.
    const useful = score > 0 || (best.size === 0 && file.sameLanguage);
    if (useful && !best.has(file)) best.set(file, { path: file.path, text });
  }
  return [...best.values()].slice(0, snippetLimits.count);
}
