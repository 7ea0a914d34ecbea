import { answerLines, isBlank } from "#proto/endings/lines";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import { opensBlock } from "../../syntax/indentation.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

/** Of an answer that was cut short, keeps the whole statements, or failing that the whole lines. */
export const keepWholeLines: Rule = (text, { site, ends }) => {
  if (ends !== "cut-short") return text;
  const whole = text.slice(0, Math.max(0, text.lastIndexOf("\n")));
  if (isBlank(whole)) return site.position === "before-closers" ? keepWhatClosersFinish(text, site) : "";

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

/** The closers after the cursor make a whole line of an answer that reached them, or of any words in a string. */
function keepWhatClosersFinish(text: string, site: Site): string {
  const { closings } = scanDelimiters(text, site.language, site.open);
  const exit = closings.find(({ opener }) => opener && opener.at < 0);
  if (exit) return text.slice(0, exit.at);
  if (site.within !== "string") return "";
  // The last word may be half written.
  return text.slice(0, Math.max(0, text.lastIndexOf(" "), text.lastIndexOf("/")));
}
