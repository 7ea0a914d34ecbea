import type { AssembleRequest } from "#proto/assembler";
import type { Snippet } from "#proto/completion";
import { limits } from "#proto/limits";
import { isSecretPath } from "#proto/secrets";
import { distinctLines, linesAroundCursor, shareWithin } from "../resemblance.ts";
import { isNotebookCell, prepareSnippet } from "../snippet.ts";
import { cutToLines, headingTokens, snippetTokens } from "../tokens.ts";

/** Above this share of lines in common, a snippet adds nothing and invites the model to copy. */
const mostShared = 0.9;

/** `faults` say what was wrong with those left out. */
export type Screened = { snippets: Snippet[]; faults: string[] };

/** Keeps the snippets that are fit for a prompt, in their order. */
export function screenSnippets(sent: Snippet[], request: AssembleRequest): Screened {
  const snippets: Snippet[] = [];
  const keptLines: Set<string>[] = [];
  const faults = new Set<string>();
  const cursorLines = sent.length > 0 ? linesAroundCursor(request) : new Set<string>();

  for (const original of sent.slice(0, limits.snippets)) {
    if (isSecretPath(original.path)) {
      faults.add("from a secret file");
      continue;
    }
    const snippet = prepareSnippet(original);
    const lines = distinctLines(snippet.text);
    if (lines.size === 0) {
      faults.add("empty");
    } else if (!isNotebookCell(snippet.path) && shareWithin(lines, cursorLines) >= mostShared) {
      faults.add("a copy of the text at the cursor");
    } else if (keptLines.every((kept) => shareWithin(lines, kept) < mostShared)) {
      snippets.push(snippet);
      keptLines.push(lines);
    }
  }
  return { snippets, faults: [...faults] };
}

/** In their order, each cut to the whole lines that still fit. */
export function fitSnippets(snippets: Snippet[], budgetTokens: number): Snippet[] {
  let room = budgetTokens;
  return snippets.flatMap(({ path, text }) => {
    const fitted = { path, text: cutToLines(text, room - headingTokens(path)) };
    if (fitted.text.trim() === "") return [];
    room -= snippetTokens(fitted);
    return [fitted];
  });
}
