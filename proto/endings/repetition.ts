import { type AnswerLine, hasWord } from "./lines.ts";

const longestGroupLines = 6;
const longestUnitChars = 40;

/** Where a group of lines starts over, once it has been written often enough to be a loop. */
export function findRepeatedLines(lines: readonly AnswerLine[]): number | undefined {
  for (let period = 1; period <= longestGroupLines; period++) {
    // Real code says a line or two twice. It seldom says more twice, or anything three times.
    const needed = period <= 2 ? 2 * period : period;
    let run = 0;
    for (const [index, line] of lines.entries()) {
      run = line.complete && line.text === lines[index - period]?.text ? run + 1 : 0;
      if (run < needed) continue;
      const repeats = lines.slice(index - run + 1, index + 1);
      if (repeats.some(({ text }) => hasWord(text))) return repeats[0]?.start;
    }
  }
  return undefined;
}

/** Where the line starts in which the model says a few characters over and over. */
export function findStutter(lines: readonly AnswerLine[]): number | undefined {
  return lines.find(({ text, start, end }) => stutters(text.slice(start - end).trimStart()))?.start;
}

function stutters(line: string): boolean {
  for (let period = 1; period <= Math.min(longestUnitChars, line.length / 4); period++) {
    let run = 0;
    for (let at = period; at < line.length; at++) {
      run = line[at] === line[at - period] ? run + 1 : 0;
      if (run + period < Math.max(48, 4 * period)) continue;
      // Rulers and rows of zeros are periodic by right, up to the width of a page.
      const isWords =
        /\p{L}{2}/u.test(line.slice(at - period, at + 1)) && !line.slice(at - run, at).includes("0x");
      if (isWords || run > 120) return true;
    }
  }
  return false;
}
