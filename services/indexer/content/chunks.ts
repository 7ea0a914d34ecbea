import type { Chunk } from "./record.ts";
import { termsOfText } from "./terms.ts";

/** For each line, how deeply nested the statement is that starts there. Infinity where none starts. */
export type Depths = number[];

// A whole prompt on a CPU has room for about 160 tokens of snippets.
const minLines = 5;
const idealLines = 8;
const maxLines = 20;
const maxChars = 600;
/** A longer line is data. */
const maxLineChars = 1_000;

const isBlank = (line: string | undefined): boolean => line?.trim() === "";

/** The first line of the next chunk: the shallowest statement in reach. */
function findCut(lines: string[], depths: Depths, start: number): number {
  const depthAt = (line: number): number => depths[line] ?? Number.POSITIVE_INFINITY;
  const ideal = start + idealLines;
  let chars = lines[start]?.trim().length ?? 0;
  let [best, early, end] = [0, 0, start + 1];
  for (; end < lines.length; end++) {
    const leavesScope = depthAt(end) < depthAt(start) - 0.5;
    if (depthAt(end) < Number.POSITIVE_INFINITY) {
      const isNearer = Math.abs(end - ideal) < Math.abs(best - ideal);
      if (end - start < minLines && !leavesScope) early = end;
      else if (!best || depthAt(end) < depthAt(best) || (depthAt(end) === depthAt(best) && isNearer))
        best = end;
    }
    const length = lines[end]?.trim().length ?? 0;
    chars += length;
    if (length > 0 && (end - start >= maxLines || chars > maxChars)) return best || early || end;
  }
  return best && depthAt(best) < 1 && end - best >= minLines ? best : end;
}

export function cutChunks(allLines: string[], depths: Depths): Chunk[] {
  const lines = allLines.slice(0, allLines.findLastIndex((line) => !isBlank(line)) + 1);
  const chunks: Chunk[] = [];
  for (let start = 0; start < lines.length; ) {
    if (isBlank(lines[start]) || (lines[start]?.trim().length ?? 0) > maxLineChars) {
      start++;
      continue;
    }
    let end = findCut(lines, depths, start);
    while (isBlank(lines[end - 1])) end--;
    const text = lines.slice(start, end).join("\n");
    const terms = termsOfText(text).join(" ");
    if (terms) chunks.push({ startLine: start + 1, endLine: end, text, terms });
    start = end;
  }
  return chunks;
}
