import { answerLines, hasWord } from "#proto/endings/lines";
import type { Rule } from "../rule.ts";

/** Drops the answer's last lines where they are the lines that come next in the file. */
export const dropLinesInSuffix: Rule = (text, { site }) => {
  const lines = answerLines(text, site.lineStart, true);
  const onIndent = /^\s+$/.test(site.lineStart);
  for (const [first, line] of lines.entries()) {
    const tail = lines.slice(first);
    const repeats = tail.every((each, index) => {
      const next = site.below[index] ?? "";
      // On the cursor's line the depth is the editor's guess, which tells nothing, except of a closer.
      const anyDepth = each.start === 0 && onIndent && !isCloser(next, site.language.closingWords);
      return anyDepth ? each.text.trim() === next.trim() : each.text === next;
    });
    if (repeats) return text.slice(0, line.start);
  }
  return text;
};

function isCloser(line: string, closingWords: readonly string[] = []): boolean {
  return !hasWord(line) || line.trimStart().startsWith("</") || closingWords.includes(line.trim());
}
