import { indentOf, indentWidth, isBlank } from "#proto/endings/lines";
import { scanDelimiters } from "./delimiters.ts";
import type { Site } from "./site.ts";

const openingEnd =
  /(?:\{|(?<!:):|=>| ->|\b(?:do|then|else|begin)|\bdo ?\|[^|]*\||^\s*<[a-zA-Z][^<>]*(?<!\/)>)$/;
const openingStart =
  /^\s*(?:def|class|module|if|elsif|unless|while|for|when|rescue|ensure|(?:local )?function)\b/;

/** A line without its trailing comment. */
export function codeOf(line: string, { language }: Pick<Site, "language">): string {
  const last = scanDelimiters(line, language).open.at(-1);
  return (last?.kind === "comment" ? line.slice(0, last.at) : line).trimEnd();
}

/** Whether a line ends in a sign that a block follows. */
export function endsWithOpener(line: string, site: Pick<Site, "language">): boolean {
  return !site.language.prose && openingEnd.test(codeOf(line, site));
}

/** Whether a finished line looks like the header of a block. */
export function opensBlock(line: string, site: Pick<Site, "language">): boolean {
  if (endsWithOpener(line, site)) return true;
  if (!site.language.closingWords || !openingStart.test(line)) return false;
  return !/(?:\b(?:end|fi|done)|[;}])$/.test(codeOf(line, site));
}

/** The indentation of the statement that the last of `lines` ends, which may start some lines earlier. */
export function statementIndent(lines: readonly string[], { language }: Pick<Site, "language">): number {
  const last = lines.at(-1) ?? "";
  const text = lines.slice(-12).join("\n");
  const lastStart = text.length - last.length;
  const closed = scanDelimiters(text, language).closings.filter(({ at }) => at >= lastStart);
  return Math.min(indentWidth(last), ...closed.map(({ opener }) => opener?.indent ?? Infinity));
}

/** The lines that head the blocks around the cursor, the innermost first. */
export function enclosingHeaders(site: Site, indent: number): string[] {
  const headers: string[] = [];
  let depth = indent;
  for (const line of site.above.toReversed()) {
    // A signature of several lines ends in `) {` or `):`, and its name is on an earlier line.
    if (indentWidth(line) >= depth || /^\s*\)/.test(line) || isBlank(codeOf(line, site))) continue;
    headers.push(line);
    depth = indentWidth(line);
    if (depth === 0) break;
  }
  return headers;
}

/** One level of the file's indentation, or undefined where it shows none or mixes tabs and spaces. */
export function indentUnit(site: Site): string | undefined {
  const lines = [...site.above.slice(-40), site.lineStart, ...site.below.slice(0, 10)];
  // The stars of a block comment are aligned with one space, whatever the file's style.
  const indents = lines.filter((line) => line !== "" && !/^\s*\*/.test(line)).map(indentOf);
  const hasTabs = indents.some((indent) => indent.startsWith("\t"));
  const hasSpaces = indents.some((indent) => indent.startsWith(" "));
  if (hasTabs === hasSpaces) return undefined;
  if (hasTabs) return "\t";
  const steps = indents.map((indent, index) => indent.length - (indents[index - 1] ?? indent).length);
  const count = (spaces: number) => steps.filter((step) => step === spaces).length;
  return " ".repeat(count(2) > count(4) ? 2 : 4);
}
