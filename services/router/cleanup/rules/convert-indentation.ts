import { indentOf, tabWidth } from "#proto/endings/lines";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import { indentUnit } from "../../syntax/indentation.ts";
import type { Rule } from "../rule.ts";

/** Indents with tabs in a file of tabs, and with spaces in a file of spaces. */
export const convertIndentation: Rule = (text, { site }) => {
  const indented = site.lineStart === "" ? /(?<=^|\n)[ \t]+(?=\S)/g : /(?<=\n)[ \t]+(?=\S)/g;
  const indents = text.match(indented);
  // To make, a tab is syntax.
  if (!indents || site.language.id === "makefile") return text;
  const unit = indentUnit(site);
  if (unit === undefined) return text;

  const spacesPerLevel = indents.some((indent) => /^(?: {4})* {2}$/.test(indent)) ? 2 : tabWidth;
  return text.replace(indented, (indent, at: number) => {
    if (indent[0] === unit[0]) return indent;
    if (scanDelimiters(text.slice(0, at), site.language, site.open).open.at(-1)?.kind === "string")
      return indent;
    if (unit !== "\t") return indent.replaceAll("\t", unit);
    return indentOf(indent).replaceAll(" ".repeat(spacesPerLevel), "\t");
  });
};
