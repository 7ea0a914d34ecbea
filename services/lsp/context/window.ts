import { limits } from "#proto/limits";

/** The start of a long prefix moves in steps this large, because each move costs the prompt its cache. */
const stepChars = 4_096;
/** How far a cut may move to fall between lines. */
const slackChars = 512;

/** Whether a cut here would part a surrogate pair or a CRLF. */
const isInsidePair = (text: string, index: number): boolean =>
  index > 0 && ((text.codePointAt(index - 1) ?? 0) > 0xffff || text.startsWith("\r\n", index - 1));

/** As much of the text before the cursor as the server reads. */
export function windowBefore(text: string): string {
  if (text.length <= limits.prefixChars) return text;
  const step = Math.ceil((text.length - limits.prefixChars) / stepChars) * stepChars;
  const start = step + text.slice(step, step + slackChars).indexOf("\n") + 1;
  return text.slice(isInsidePair(text, start) ? start + 1 : start);
}

/** As much of the text after the cursor as the server reads. */
export function windowAfter(text: string): string {
  const end = limits.suffixChars;
  return text.slice(0, isInsidePair(text, end) ? end - 1 : end);
}

/** The cells above as the start of one file, in the line ends of the cell that follows them. */
export function joinCells(earlier: string[], cell: string): string {
  const joined = earlier
    .filter((text) => text.trim())
    .map((text) => `${text.trimEnd()}\n\n`)
    .join("");
  return joined.replace(/\r?\n/g, cell.includes("\r\n") ? "\r\n" : "\n");
}
