import type { Passage } from "../candidate.ts";
import { codeLines } from "../code-lines.ts";
import type { Cursor } from "../cursor.ts";
import { keywords, wordsIn } from "../names.ts";

const leastTypedChars = 2;
const mostNames = 2;
const value = 0.6;
/** A name that the prompt shows, or a keyword, is this much likelier to be the one being typed. */
const shownOdds = 4;

/** The nearest line that holds a name being typed, when the file has it only where the prompt does not reach. */
export function findDistant(cursor: Cursor, path: string): Passage[] {
  const { typed, shownNames, distant, language } = cursor;
  if (typed.length < leastTypedChars || keywords.has(typed)) return [];
  const starts = (name: string): boolean => name.length > typed.length && name.startsWith(typed);
  const [before = [], after = []] = distant.map((text) =>
    codeLines(text, language).filter((line) => line.includes(typed)),
  );
  const lineByName = new Map<string, string>();
  for (const line of [...before.reverse(), ...after]) {
    for (const name of wordsIn(line).filter(starts))
      if (!shownNames.has(name) && !keywords.has(name) && !lineByName.has(name)) lineByName.set(name, line);
  }
  const rivals = [...shownNames, ...keywords].filter(starts).length + Number(shownNames.has(typed));
  const each = value / (lineByName.size + shownOdds * rivals);
  return [...lineByName.values()]
    .slice(0, mostNames)
    .map((line) => ({ kind: "passage", path, lines: [line], focus: 0, value: each }));
}
