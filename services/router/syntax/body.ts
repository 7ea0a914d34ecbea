import { indentWidth, isBlank } from "#proto/endings/lines";
import { codeOf, endsWithOpener, opensBlock, statementIndent } from "./indentation.ts";
import type { Site } from "./site.ts";

/** `lines` run up to the header's last, and `indent` is that of its first. */
export type BodyHeader = { lines: string[]; indent: number };

/** The header whose body starts at the cursor, going by indentation. Comments and a docstring may lie between. */
export function findBodyHeader(site: Site): BodyHeader | undefined {
  const onHeader = !isBlank(site.lineStart);
  const lines = onHeader ? [...site.above, site.lineStart] : withoutRemarks(site);
  const last = lines.at(-1);
  // `def name` is a whole header once the user has left its line, and not before.
  if (last === undefined || !(onHeader ? endsWithOpener(last, site) : opensBlock(last, site)))
    return undefined;
  // Within round or square brackets a colon is part of an annotation, a slice or a keyword argument.
  if (last.trimEnd().endsWith(":") && /[)\]]/.test(site.open.at(-1)?.closer ?? "")) return undefined;
  return { lines, indent: statementIndent(lines, site) };
}

export function isBodyEmpty({ indent }: BodyHeader, site: Site): boolean {
  const next = site.below.find((line) => !isRemark(line, site));
  return next === undefined || indentWidth(next) <= indent;
}

const isRemark = (line: string, site: Site): boolean => isBlank(codeOf(line, site));

function withoutRemarks(site: Site): string[] {
  const lines = site.above.slice(0, site.above.findLastIndex((line) => !isRemark(line, site)) + 1);
  const last = lines.at(-1) ?? "";
  const quote = site.language.longQuotes.find((each) => each.length === 3 && last.endsWith(each));
  if (quote === undefined) return lines;

  const inner = [...lines.slice(0, -1), last.slice(0, -quote.length)];
  const first = inner.findLastIndex((line) => line.includes(quote));
  return /^\s*r?["']/.test(inner[first] ?? "") ? lines.slice(0, first) : lines;
}
