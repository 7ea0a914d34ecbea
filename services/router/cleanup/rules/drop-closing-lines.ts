import { indentWidth } from "#proto/endings/lines";
import { type Opener, scanDelimiters } from "../../syntax/delimiters.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

/** Ends the answer where it closes a bracket that a line below the cursor closes already. */
export const dropClosingLines: Rule = (text, { site }) => {
  if (site.position === "before-closers" || site.position === "before-code") return text;
  let open = site.open;
  let start = 0;
  let cut: number | undefined;
  for (const line of text.split("\n")) {
    const scanned = scanDelimiters(`${line}\n`, site.language, open);
    open = scanned.open;
    const lost = site.open.slice(open.length).findLast((opener) => isClosedBelow(opener, site));
    // `} else {` loses nothing, and neither does a `}` that a later line makes up for with a `{`.
    if (!lost) cut = undefined;
    else cut ??= start + (scanned.closings.findLast(({ closer }) => closer === lost.closer)?.at ?? 0);
    start += line.length + 1;
  }
  return cut === undefined ? text : text.slice(0, cut).trimEnd();
};

function isClosedBelow(opener: Opener, site: Site): boolean {
  if (opener.kind !== "bracket") return false;
  const line = site.below.find((next) => indentWidth(next) <= opener.indent);
  if (line === undefined || indentWidth(line) < opener.indent) return false;
  return /^[\s)\]}]*/.exec(line)?.[0].includes(opener.closer) ?? false;
}
