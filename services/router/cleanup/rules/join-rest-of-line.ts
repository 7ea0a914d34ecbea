import { findLineRest } from "#proto/endings/suffix";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

/** With code after the cursor, keeps only the part of the answer that leads up to that code. */
export const joinRestOfLine: Rule = (text, { site, sawSuffix, ends }) => {
  if (site.position !== "before-code") return text;
  const rest = site.lineRest.trim();
  const whole = text.trimEnd();
  const rewritten = whole.length - rest.length;
  if (whole.endsWith(rest) && startsToken(whole, rewritten)) return text.slice(0, rewritten);
  const echo = findLineRest(text, rest);
  if (echo !== undefined) return text.slice(0, echo);
  // The model stopped of its own accord, at a place that it thinks leads into the rest.
  if (ends === "in-line" && sawSuffix) return text;

  if (sawSuffix && whole.includes("\n")) return text;

  const [line = ""] = text.split("\n", 1);
  const meeting = findMeeting(line, rest, site);
  if (meeting !== undefined) return line.slice(0, meeting);
  if (sawSuffix) return text;
  // Before an operator, a separator or a closer, any whole expression joins. Before a word, nothing is known to.
  return /^[\p{L}\p{N}_$@([{]/u.test(rest) || (site.within === "code" && /^["'`]/.test(rest))
    ? ""
    : line.replace(/\s*[;,:{]\s*$/, "");
};

/** The first place, outside the answer's own brackets and strings, where it writes the rest's first token. */
function findMeeting(line: string, rest: string, site: Site): number | undefined {
  const token = /^(?:[\p{L}\p{N}_$]+|[-+*/%=<>!&|]+|.)/u.exec(rest)?.[0] ?? rest;
  // Closers are matched by depth, in their own rule.
  if (/^[)\]}"'`]/.test(token)) return undefined;
  for (let at = line.indexOf(token); at >= 0; at = line.indexOf(token, at + 1)) {
    if (!startsToken(line, at) || !startsToken(line, at + token.length)) continue;
    const { open } = scanDelimiters(line.slice(0, at), site.language, site.open);
    if (open.every((opener) => opener.at < 0)) return at;
  }
  return undefined;
}

function startsToken(text: string, at: number): boolean {
  return at === 0 || !/^(?:[\p{L}\p{N}_$]{2}|[-+*/%=<>!&|]{2})$/u.test(text.slice(at - 1, at + 1));
}
