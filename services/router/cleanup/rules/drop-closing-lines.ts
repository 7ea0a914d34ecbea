import { answerLines, indentWidth } from "#proto/endings/lines";
import { type Opener, scanDelimiters } from "../../syntax/delimiters.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

/** Ends the answer where it closes a bracket that a line below the cursor closes already. */
export const dropClosingLines: Rule = (text, { site }) => {
  if (site.position === "before-closers" || site.position === "before-code") return text;
  let cut: number | undefined;
  for (const { start, end } of answerLines(text, "", true)) {
    const { open, closings } = scanDelimiters(text.slice(0, end), site.language, site.open);
    const doubled = closings.find(({ opener }) => opener && opener.at < 0 && isClosedBelow(opener, site));
    // After `} else {` the line below has something to close again.
    const reopened = open.some(({ at, closer }) => at >= 0 && closer === doubled?.closer);
    if (!doubled || reopened) cut = undefined;
    else
      cut ??=
        doubled.at >= start ? doubled.at : closings.findLast(({ closer }) => closer === doubled.closer)?.at;
  }
  return cut === undefined ? text : text.slice(0, cut).replace(/(?<=\S) +$/, "");
};

function isClosedBelow(opener: Opener, site: Site): boolean {
  if (opener.kind !== "bracket") return false;
  const line = site.below.find((next) => indentWidth(next) <= opener.indent);
  if (line === undefined || indentWidth(line) < opener.indent) return false;
  // Of the brackets that one statement left open, the line below closes the outermost. Braces are exempt,
  // since in code without indentation they all seem to be one statement's.
  const outer = site.open.filter(
    ({ at, closer, indent }) => at < opener.at && closer === opener.closer && indent === opener.indent,
  );
  const closers = /^[\s)\]}]*/.exec(line)?.[0] ?? "";
  return closers.split(opener.closer).length - 1 > (opener.closer === "}" ? 0 : outer.length);
}
