import { indentOf, indentWidth, isBlank } from "#proto/endings/lines";
import { codeOf, indentUnit, opensBlock, statementIndent } from "../../syntax/indentation.ts";
import type { Site } from "../../syntax/site.ts";
import type { Rule } from "../rule.ts";

/** Drops space at the start of the answer when that space is already before the cursor. */
export const trimLeadingSpace: Rule = (text, { site }) => {
  const space = indentOf(text);
  const rest = text.slice(space.length);
  if (space === "" || site.lineStart === "") return text;
  if (rest.startsWith("\n")) return rest;
  if (site.within !== "code") return text;
  if (isBlank(site.lineStart))
    return mayIndentFurther(space, rest, site) ? text : shiftLeft(rest, space, site);

  // Longer runs line columns up, and two spaces set a comment off.
  const startsComment = isBlank(codeOf(rest.split("\n", 1)[0] ?? "", site));
  return space === " " && /\S $/.test(site.lineStart) && !startsComment ? rest : text;
};

function mayIndentFurther(space: string, code: string, site: Site): boolean {
  const previous = site.above.at(-1);
  const total = indentWidth(site.lineStart + space);
  if (space[0] !== site.lineStart.at(-1)) return previous?.startsWith(site.lineStart + space) ?? false;
  if (previous === undefined) return space !== site.lineStart;
  if (total <= indentWidth(previous)) return true;

  // Where the file has no other indentation, the cursor's own is the only sign of its style.
  const level = indentWidth(indentUnit({ ...site, lineStart: "" }) ?? indentUnit(site) ?? "\t");
  if (opensBlock(previous, site)) return total <= statementIndent(site.above, site) + level;
  // A statement that is carried on may be aligned with anything.
  const inList = site.open.length > 0 && site.open.at(-1)?.closer !== "}";
  const carriedOn = /[,\\=+*/&|?(<[.-]$|^\s*(?:if|for|while)\b/.test(codeOf(previous, site));
  return inList || carriedOn || /^[.?:&|+]/.test(code);
}

/** If the model went on from its own deeper start, the later lines move with the first. */
function shiftLeft(text: string, space: string, site: Site): string {
  const [first = "", second = ""] = text.split("\n").filter((line) => !isBlank(line));
  const margin = site.lineStart + space;
  const least = indentWidth(margin) + (opensBlock(first, site) ? 1 : 0);
  return indentWidth(second) < least ? text : text.replaceAll(`\n${margin}`, `\n${site.lineStart}`);
}
