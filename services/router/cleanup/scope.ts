import { indentWidth, isBlank } from "#proto/endings/lines";
import type { Scope } from "#proto/stop";
import { findBodyHeader } from "../syntax/body.ts";
import { enclosingHeaders, opensBlock } from "../syntax/indentation.ts";
import type { Site } from "../syntax/site.ts";

const branches = ["else", "elif", "elsif", "elseif", "except", "catch", "finally", "rescue", "ensure"];
/** Labels stand at the depth of the `switch` or `class` that holds them in many styles. */
const labels = [
  { header: /^\s*(?:switch|select)\b/, words: ["case", "default"] },
  { header: /^\s*case\b[^:]*$/, words: ["when", "in"] },
  { header: /^\s*(?:class|struct)\b[^:]*(?::.+)?$/, cpp: true, words: ["public", "protected", "private"] },
];
const directives = ["#if", "#el", "#endif", "#define", "#pragma"];
const functionHeader = /\b(?:def|function|func|fn|fun)\b/;

type Header = { line: string; indent: number; entered: boolean };

/** The block that the cursor is in, or that its line has just opened. */
export function scopeAround(site: Site): Scope {
  const body = findBodyHeader(site);
  if (body) return describe({ line: body.lines.at(-1) ?? "", indent: body.indent, entered: true }, site);
  const isHeader = site.within === "code" && functionHeader.test(site.lineStart);
  return scopeUnder(isHeader ? site.lineStart : enclosingHeaders(site, indentWidth(site.lineStart))[0], site);
}

/**
 * The scope for someone who asks for a block. In the first column they have chosen no depth, and before
 * code the answer has to reach that code, so there it may use the whole function.
 */
export function scopeOfRequest(site: Site): Scope {
  if (site.lineStart !== "" && site.position !== "before-code") return scopeAround(site);
  const line = isBlank(site.lineStart) ? (site.above.at(-1) ?? "") : site.lineStart;
  const headers = enclosingHeaders(site, indentWidth(line));
  if (opensBlock(line, site) || functionHeader.test(line)) headers.unshift(line);
  return scopeUnder(headers.findLast((header) => functionHeader.test(header)) ?? headers.at(-1), site);
}

function scopeUnder(header: string | undefined, site: Site): Scope {
  return describe(
    { line: header ?? "", indent: indentWidth(header ?? ""), entered: header !== undefined },
    site,
  );
}

function describe({ line, indent, entered }: Header, site: Site): Scope {
  const { id, closingWords = [], longQuotes } = site.language;
  const after = site.below.find((next) => indentWidth(next) <= indent);
  const beside = after !== undefined && indentWidth(after) === indent ? after.trimStart() : "";
  const besideWord = /^\w*/.exec(beside)?.[0] ?? "";
  const bodyGoesOn = site.below[0] !== after;
  // A branch added above the rest of the body would take that code for its own, and one that is there already
  // is not wanted twice.
  const mayBranch = !bodyGoesOn && !branches.includes(/^\}?\s*(\w*)/.exec(beside)?.[1] ?? "");
  const ownLabels = labels.filter(({ header, cpp }) => header.test(line) && (!cpp || id === "cpp"));
  const inner = site.open.at(-1);
  return {
    indent,
    entered,
    closed: entered && (/^[)\]}]|^<\//.test(beside) || closingWords.includes(besideWord)),
    continuations: [...(mayBranch || !entered ? branches : []), ...ownLabels.flatMap(({ words }) => words)],
    closers: [...closingWords],
    margins: ["c", "cpp", "csharp", "objective-c"].includes(id) ? directives : [],
    longQuotes: [...longQuotes],
    openQuote: inner && longQuotes.includes(inner.closer) ? inner.closer : undefined,
  };
}
