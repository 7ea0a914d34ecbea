import type { Rule } from "../rule.ts";

/** With the cursor at the start of a line of code, whole lines go above it and leave its indentation as it was. */
export const pushLineDown: Rule = (text, { site, sawSuffix, ends }) => {
  if (site.position !== "before-line") return text;
  const lines = text.trimEnd();
  const rest = site.lineRest.trim();
  // The model wrote the same line with something in front, such as `return `.
  const lead = lines.slice(0, -rest.length);
  if (/^\w/.test(site.lineRest) && lines.endsWith(rest) && /^.*\S $/.test(lead)) return lead;
  if (sawSuffix && ends === "in-line" && !text.includes("\n", lines.length)) return text;
  return `${lines}\n${site.lineStart}`;
};
