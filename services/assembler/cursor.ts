import type { AssembleRequest } from "#proto/assembler";
import { findLanguage, type Language } from "#proto/languages/language";
import { limits } from "#proto/limits";
import { codeLines, isComment } from "./code-lines.ts";
import { type Import, readImports } from "./imports/imports.ts";
import { countEach, keywords, namesIn, wordsIn } from "./names.ts";

/** What the text in the editor says about the code to come. */
export type Cursor = {
  path: string | undefined;
  language: Language;
  /** The whole text, less the name being typed. */
  text: string;
  /** The text was windowed, so a name may be used where it cannot be seen. */
  partial: boolean;
  inComment: boolean;
  /** The cursor's line up to the cursor, and the lines of code round it, the nearest first. */
  head: string;
  above: string[];
  below: string[];
  /** The start of the name that the cursor is in, the `a` of `a.b`, and the `f` of `f(a, b`. */
  typed: string;
  receiver: string | undefined;
  callee: string | undefined;
  /** The end of the prefix, which the prompt is sure to show, and the text that it may not. */
  shown: string;
  shownNames: ReadonlySet<string>;
  distant: [before: string, after: string];
  imports: Import[];
  /** How often each word stands in the text. */
  uses: ReadonlyMap<string, number>;
};

/** A prompt is about four times its snippets' budget, and at least half of it is prefix. */
const shownCharsPerBudgetToken = 7;
const leastShownChars = 1_000;
const near = { linesAbove: 12, linesBelow: 3, linesRead: 60, lineChars: 300 };

/** The name before the innermost round bracket that is still open. */
export function findCallee(lead: string): string | undefined {
  let depth = 0;
  for (let at = lead.length - 1; at >= 0; at--) {
    if (lead[at] === ")") depth++;
    if (lead[at] !== "(" || depth-- > 0) continue;
    depth = 0;
    const before = lead.slice(Math.max(0, at - 100), at);
    const name = wordsIn(before).at(-1);
    if (!name || !before.endsWith(name) || keywords.has(name)) continue;
    return /\b(?:def|function|fn|func) $/.test(before.slice(0, -name.length)) ? undefined : name;
  }
  return undefined;
}

export function readCursor({ path, prefix, suffix, budgetTokens, ...request }: AssembleRequest): Cursor {
  const language = findLanguage(request.language, path);
  const lines = prefix.split("\n");
  const head = (lines.pop() ?? "").slice(-near.lineChars);
  const lastWord = wordsIn(head).at(-1) ?? "";
  const typed = head.endsWith(lastWord) ? lastWord : "";
  const settled = prefix.slice(0, prefix.length - typed.length);
  const lead = head.slice(0, head.length - typed.length);
  const access = /(?:[?!]?\.|->|::)$/.exec(lead);
  const subject = access && !lead.endsWith("...") ? lead.slice(0, access.index) : undefined;
  const owner = wordsIn(subject ?? "").at(-1) ?? "";

  const shownChars = Math.max(leastShownChars, shownCharsPerBudgetToken * budgetTokens);
  const shownFrom = prefix.length > shownChars ? prefix.lastIndexOf("\n", prefix.length - shownChars) + 1 : 0;
  const after = suffix.split("\n").slice(1);
  const text = settled + suffix;
  const inComment = isComment(head, language);
  const filled = (stretch: string[]): string[] =>
    codeLines(stretch.join("\n"), inComment ? undefined : language).map((line) =>
      line.slice(0, near.lineChars),
    );
  return {
    path,
    language,
    text,
    partial: suffix.length > 0.95 * limits.suffixChars || prefix.length > 0.95 * limits.prefixChars,
    inComment,
    head,
    above: filled(lines.slice(-near.linesRead)).reverse().slice(0, near.linesAbove),
    below: filled(after.slice(0, near.linesRead)).slice(0, near.linesBelow),
    typed,
    // An expression such as `load().` has a receiver with no name.
    receiver: subject === undefined ? undefined : subject.endsWith(owner) ? owner : "",
    callee: findCallee(prefix.slice(-600)),
    shown: settled.slice(shownFrom),
    shownNames: new Set(wordsIn(settled.slice(shownFrom))),
    distant: [prefix.slice(0, shownFrom), after.slice(near.linesBelow).join("\n")],
    imports: readImports({ before: settled, after: suffix }, language.id),
    uses: countEach(wordsIn(text)),
  };
}

const mostIdentifiers = 16;

/** The names near the cursor as a query: the nearer, the heavier. */
export function weighIdentifiers({ head, above, below }: Cursor): Map<string, number> {
  const weights = new Map<string, number>();
  const add = (line: string, weight: number): void => {
    for (const name of namesIn(line)) weights.set(name, Math.max(weight, weights.get(name) ?? 0));
  };
  add(head, 1.2);
  for (const [distance, line] of above.entries()) add(line, 0.7 ** distance);
  add(below[0] ?? "", 0.4);
  return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, mostIdentifiers));
}
