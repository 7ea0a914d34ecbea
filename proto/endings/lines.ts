export const tabWidth = 4;

export function indentOf(line: string): string {
  let end = 0;
  while (line[end] === " " || line[end] === "\t") end++;
  return line.slice(0, end);
}

export function indentWidth(line: string): number {
  let width = 0;
  for (const character of indentOf(line)) width += character === "\t" ? tabWidth : 1;
  return width;
}

export const isBlank = (text: string): boolean => !/\S/.test(text);

export const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

export type AnswerLine = {
  /** As it would stand in the file: the first line includes what is before the cursor. */
  text: string;
  /** Offsets in the answer. `end` is before the line break. */
  start: number;
  end: number;
  /** False while the model may still add to it. */
  complete: boolean;
};

/** The answer's lines that are not blank. `finished` says that the model will write no more. */
export function answerLines(answer: string, lineStart: string, finished: boolean): AnswerLine[] {
  const lines: AnswerLine[] = [];
  let start = 0;
  for (const part of answer.split("\n")) {
    const end = start + part.length;
    const text = (start === 0 ? lineStart + part : part).trimEnd();
    if (!isBlank(part)) lines.push({ text, start, end, complete: finished || end < answer.length });
    start = end + 1;
  }
  return lines;
}
