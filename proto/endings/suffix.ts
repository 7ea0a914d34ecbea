import type { AnswerLine } from "./lines.ts";

/** A shorter line, such as `return None`, occurs twice in a row by chance. */
const tellingLineChars = 16;
const tellingRestChars = { least: 8, most: 24 };

/** Where the answer starts to write out the lines below the cursor. */
export function findNextLines(
  lines: readonly AnswerLine[],
  nextLines: readonly string[],
): number | undefined {
  for (const [first, line] of lines.entries()) {
    let matchedChars = 0;
    for (const [offset, next] of nextLines.entries()) {
      const written = lines[first + offset];
      if (!written?.complete || written.text !== next) break;
      matchedChars += next.trim().length;
      if (matchedChars >= tellingLineChars) return line.start;
    }
  }
  return undefined;
}

/** Where the answer starts to write out the rest of the cursor's line. */
export function findLineRest(answer: string, lineRest: string): number | undefined {
  const rest = lineRest.trim().slice(0, tellingRestChars.most);
  if (rest.length < tellingRestChars.least) return undefined;
  const at = answer.indexOf(rest);
  return at < 0 ? undefined : at;
}
