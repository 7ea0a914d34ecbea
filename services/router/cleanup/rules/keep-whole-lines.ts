import { answerLines, isBlank } from "#proto/endings/lines";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import { opensBlock } from "../../syntax/indentation.ts";
import type { Rule } from "../rule.ts";

/** Of an answer that was cut short, keeps the whole statements, or failing that the whole lines. */
export const keepWholeLines: Rule = (text, { site, ends }) => {
  if (ends !== "cut-short") return text;
  const whole = text.slice(0, Math.max(0, text.lastIndexOf("\n")));
  if (isBlank(whole)) return "";

  const { open, closings } = scanDelimiters(whole, site.language, site.open);
  const spans = [
    ...closings.map(({ opener, at }) => ({ from: opener?.at ?? -1, to: at })),
    ...open.filter(({ closer }) => closer !== "\n").map(({ at }) => ({ from: at, to: Infinity })),
  ].filter(({ from }) => from >= 0);
  const statementEnd = answerLines(whole, site.lineStart, true).findLast(
    (line) => !spans.some(({ from, to }) => from < line.end && line.end < to) && !opensBlock(line.text, site),
  );
  return whole.slice(0, statementEnd?.end);
};
