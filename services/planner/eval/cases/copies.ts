import type { SourceFile } from "./authored.ts";

/** Words that a compiler, a formatter or a synchronous twin adds or drops. */
const incidental = new Set(
  "async await sync const let var export exports default function public private protected readonly as void undefined 0".split(
    " ",
  ),
);
const phraseWords = 3;
const longLinePhrases = 3;

function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/** The sorted hashes of a text's runs of three words. Punctuation, quotes and layout play no part. */
function phrasesOf(text: string): Uint32Array {
  // A source map holds the source with its line breaks escaped, and a bundler numbers names that clash.
  const words = (text.replace(/\\[nrt]/g, " ").match(/[\p{L}\p{N}_]+/gu) ?? [])
    .filter((word) => !incidental.has(word) && !word.startsWith("import_"))
    .map((word) => hashOf(word.replace(/_?a?sync_?|(?<=\D)\d$/gi, "")));
  const phrases = words
    .slice(phraseWords - 1)
    .map((_, at) => words.slice(at, at + phraseWords).reduce((hash, word) => Math.imul(hash, 31) + word, 0));
  return Uint32Array.from(new Set(phrases)).sort();
}

function holds(sorted: Uint32Array, value: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value;
}

const shareIn = (part: Uint32Array, whole: Uint32Array): number =>
  part.filter((phrase) => holds(whole, phrase)).length / part.length;

const stemOf = (path: string): string => path.replace(/^.*\//, "").replace(/\..*/, "");

/**
 * Lists the other files that hold a hole's text in some form. A build has lost the types and comments, so less of
 * the hole is enough where the name or the rest of the file also agrees. In a file that is not `authored`, such as
 * a bundle of declarations, one long line is enough: the author cannot have seen it there first.
 */
export function createCopyFinder(
  files: SourceFile[],
  authored: SourceFile[],
): (file: SourceFile, hole: string) => string[] {
  const others = files.map(({ path, text }) => ({ path, text, phrases: phrasesOf(text) }));
  const typed = new Set(authored.map(({ path }) => path));
  return (file, hole) => {
    const [inHole, inFile] = [phrasesOf(hole), phrasesOf(file.text)];
    const longLines = hole
      .split("\n")
      .map(phrasesOf)
      .filter(({ length }) => length >= longLinePhrases);
    const copies = others.filter(({ path, text, phrases }) => {
      if (path === file.path) return false;
      if (inHole.length < phraseWords) return text.includes(hole);
      if (!typed.has(path) && longLines.some((line) => shareIn(line, phrases) === 1)) return true;
      const share = shareIn(inHole, phrases);
      if (share >= (stemOf(path) === stemOf(file.path) ? 0.25 : 0.6)) return true;
      return share >= 0.15 && shareIn(inFile, phrases) >= 0.4;
    });
    return copies.map(({ path }) => path);
  };
}
