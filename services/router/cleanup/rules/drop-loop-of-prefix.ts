import { answerLines, hasWord, isBlank } from "#proto/endings/lines";
import type { Rule } from "../rule.ts";

const longestGroupLines = 6;

/** Lines that stand twice above the cursor are not offered a third time: accepting would never end. */
export const dropLoopOfPrefix: Rule = (text, { site }) => {
  const [first] = answerLines(text, site.lineStart, true);
  if (!first || !hasWord(first.text)) return text;
  const onNewLine = first.start > 0;
  // Having started to type the line, the user means to repeat it.
  if (!onNewLine && !isBlank(site.lineStart)) return text;

  const written = isBlank(site.lineStart) ? site.above : [...site.above, site.lineStart];
  const above = written.slice(-2 * longestGroupLines).map((line) => line.trim());
  for (let period = 1; 2 * period <= above.length; period++) {
    const group = above.slice(-period);
    const twice = group.every((line, index) => line === above.at(index - 2 * period));
    if (twice && group[0] === first.text.trim()) return "";
  }
  return text;
};
