import { TandemError } from "#proto/errors";

/** Both count from 1, and a column counts characters: a tab or an emoji is one. */
export type Position = { line: number; column: number };

export function parseLocation(location: string): Position & { file: string } {
  const [, file, line, column] = /^(.+):(\d+):(\d+)$/s.exec(location) ?? [];
  if (!file || Number(line) < 1 || Number(column) < 1) {
    throw new TandemError(
      "invalid-request",
      `Expected FILE:LINE:COLUMN, counting from 1, such as src/app.ts:12:5, not "${location}".`,
    );
  }
  return { file, line: Number(line), column: Number(column) };
}

function findLine(text: string, line: number): { start: number; end: number } {
  let start = 0;
  let current = 1;
  for (const lineEnd of text.matchAll(/\r\n?|\n/g)) {
    if (current === line) return { start, end: lineEnd.index };
    start = lineEnd.index + lineEnd[0].length;
    current++;
  }
  if (current === line) return { start, end: text.length };
  throw new TandemError("invalid-request", `There is no line ${line}: the file ends on line ${current}.`);
}

export function splitAtCursor(text: string, { line, column }: Position): { prefix: string; suffix: string } {
  const { start, end } = findLine(text, line);
  let offset = start;
  for (let current = 1; current < column; current++) {
    if (offset >= end) {
      throw new TandemError(
        "invalid-request",
        `There is no column ${column}: line ${line} ends at column ${current}.`,
      );
    }
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return { prefix: text.slice(0, offset), suffix: text.slice(offset) };
}
