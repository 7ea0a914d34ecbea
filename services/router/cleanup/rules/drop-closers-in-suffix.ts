import type { Language } from "../../cursor/language.ts";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

const bracketsOnly: Language = { id: "brackets", quotes: [], longQuotes: [], prose: true };

/** Ends the answer where the line, with the closers that follow the cursor, balances best. */
export const dropClosersInSuffix: Rule = (answer, { site }) => {
  if (site.position !== "before-closers" && site.position !== "before-code") return answer;
  const text = site.within === "code" ? answer : cutAtBracketInText(answer, site);
  const { closings } = scanDelimiters(text, site.language, site.open);
  const exits = closings.filter(({ opener }) => !opener || opener.at < 0).map(({ at }) => at);
  const echo = exits.length > 0 ? findEcho(text, site.lineRest) : [];

  let best = { end: text.length, faults: countFaults(text, site) };
  for (const end of [...echo, ...exits.toReversed()]) {
    const faults = countFaults(text.slice(0, end), site);
    if (faults < best.faults) best = { end, faults };
  }
  if (best.faults >= countFaults("", site) + 2) return "";
  return dropSeparator(text.slice(0, best.end), site);
};

/** Brackets within a string or a comment pair up too, as in `f"{name█}"`. */
function cutAtBracketInText(text: string, site: Site): string {
  const next = site.lineRest.trimStart()[0];
  const { closings } = scanDelimiters(text, bracketsOnly);
  return text.slice(0, closings.find(({ opener, closer }) => !opener && closer === next)?.at);
}

/** Where the answer ends with the very closers that follow the cursor, give or take a separator. */
function findEcho(text: string, lineRest: string): number[] {
  const written = text.trimEnd().replace(/[;,:]$/, "");
  const rest = lineRest.trim().replace(/[;,:]$/, "");
  return rest !== "" && written.endsWith(rest) ? [written.length - rest.length] : [];
}

/** Two for each delimiter that the line leaves unpaired, and one for each that it closes for an earlier line. */
function countFaults(text: string, site: Site): number {
  const { open, closings } = scanDelimiters(text + site.lineRest, site.language, site.open);
  const onLine = ({ at }: { at: number }) => at >= -site.lineStart.length;
  const swallowsRest = ({ at }: { at: number }) => at >= 0 && at < text.length;
  const unclosed = open.filter((opener) =>
    opener.kind === "comment" ? swallowsRest(opener) : onLine(opener),
  );
  const unopened = closings.filter(({ opener }) => !opener);
  const earlier = closings.filter(({ opener }) => opener && !onLine(opener));
  return 2 * (unclosed.length + unopened.length) + earlier.length;
}

/** A separator is not wanted twice, nor a semicolon inside round or square brackets. */
function dropSeparator(text: string, site: Site): string {
  const last = text.trimEnd().at(-1) ?? "";
  const next = site.lineRest.trimStart()[0] ?? "";
  const doubled = last === next && ";,:>".includes(last);
  const misplaced = last === ";" && ")],".includes(next) && site.within === "code";
  return doubled || misplaced ? text.trimEnd().slice(0, -1) : text;
}
