import { indentWidth, isBlank } from "#proto/endings/lines";
import type { Scope } from "#proto/stop";
import { enclosingHeaders, opensBlock, statementIndent } from "../syntax/indentation.ts";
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

/** The body that starts at the cursor. */
export function scopeOfBody(site: Site): Scope {
  const lines = isBlank(site.lineStart) ? site.above : [...site.above, site.lineStart];
  return describe({ line: lines.at(-1) ?? "", indent: statementIndent(lines, site), entered: true }, site);
}

/** The block that the cursor is in, wherever in it. */
export function scopeAround(site: Site): Scope {
  if (!isBlank(site.lineStart) && opensBlock(site.lineStart, site)) return scopeOfBody(site);
  const header = findHeader(site);
  if (header === undefined) return describe({ line: "", indent: 0, entered: false }, site);
  return describe({ line: header, indent: indentWidth(header), entered: true }, site);
}

function findHeader(site: Site): string | undefined {
  if (site.lineStart !== "") {
    if (functionHeader.test(site.lineStart) && site.within === "code") return site.lineStart;
    return enclosingHeaders(site, indentWidth(site.lineStart))[0];
  }
  // In the first column the user has chosen no depth yet, so the answer may use the whole function.
  const previous = site.above.at(-1) ?? "";
  const depth = indentWidth(previous) + (opensBlock(previous, site) ? 1 : 0);
  const headers = enclosingHeaders(site, depth);
  const functions = headers.filter((header) => functionHeader.test(header));
  return functions.at(-1) ?? headers.at(-1);
}

function describe({ line, indent, entered }: Header, site: Site): Scope {
  const { id, closingWords = [], longQuotes } = site.language;
  const after = site.below.find((next) => indentWidth(next) <= indent);
  const beside = after !== undefined && indentWidth(after) === indent ? after.trimStart() : "";
  const besideWord = /^\w*/.exec(beside)?.[0] ?? "";
  const bodyGoesOn = site.below[0] !== after;
  // A branch added above the rest of the body, or above an `else`, would take that code for its own.
  const mayBranch = !bodyGoesOn && !/^\}?\s*(?:else\b(?! if)|finally|ensure)/.test(beside);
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
