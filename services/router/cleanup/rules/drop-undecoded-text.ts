import type { Rule } from "../rule.ts";

/** Bytes that formed no character, and control characters, spoil their line and all that follows it. */
export const dropUndecodedText: Rule = (text) => {
  const at = text.search(/\uFFFD|\p{Surrogate}|(?![\t\n\f])\p{Control}/u);
  return at < 0 ? text : text.slice(0, Math.max(0, text.lastIndexOf("\n", at)));
};
