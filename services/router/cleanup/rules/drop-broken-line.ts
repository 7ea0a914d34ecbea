import type { Rule } from "../rule.ts";

/** An answer written blind to the code after the cursor must at least parse with it. */
export const dropBrokenLine: Rule = (text, { site, sawSuffix, syntax }) =>
  site.position === "before-code" && !sawSuffix && syntax?.breaksLine(site, text) ? "" : text;
