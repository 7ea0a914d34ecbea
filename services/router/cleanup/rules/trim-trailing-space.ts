import type { Rule } from "../rule.ts";

/** Drops space at the end of the answer, unless it parts the answer from what comes next on the line. */
export const trimTrailingSpace: Rule = (text, { site, ends }) => {
  const trimmed = text.trimEnd();
  const breaksLine = text.includes("\n", trimmed.length);
  if (site.position === "end") return breaksLine || ends !== "in-line" ? trimmed : text;
  if (site.position === "before-line") return text;
  // A block written between `{` and `}` leaves the closer on a line of its own.
  if (breaksLine) return site.position === "before-code" || trimmed.includes("\n") ? text : trimmed;
  return /^\s/.test(site.lineRest) ? trimmed : text;
};
