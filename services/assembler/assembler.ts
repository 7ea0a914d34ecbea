import type { AssembleRequest, Assembler, Context } from "#proto/assembler";
import type { Snippet } from "#proto/completion";
import { limits } from "#proto/limits";
import { isSecretPath } from "#proto/secrets";
import { distinctLines, linesAroundCursor, shareWithin } from "./resemblance.ts";
import { isNotebookCell, prepareSnippet } from "./snippet.ts";

/** Above this share of lines in common, a snippet adds nothing and invites the model to copy. */
const mostShared = 0.9;

/** Chooses among the snippets that the editor sent. */
export function createAssembler(): Assembler {
  return { assemble: async (request) => assemble(request) };
}

function assemble(request: AssembleRequest): Context {
  const snippets: Snippet[] = [];
  const keptLines: Set<string>[] = [];
  const faults = new Set<string>();
  const cursorLines = request.snippets.length > 0 ? linesAroundCursor(request) : new Set<string>();

  for (const sent of request.snippets.slice(0, limits.snippets)) {
    if (isSecretPath(sent.path)) {
      faults.add("from a secret file");
      continue;
    }
    const snippet = prepareSnippet(sent);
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
  if (snippets.length > 0) return { snippets };
  return { snippets, noSnippetsReason: explainNone(request.repository, [...faults]) };
}

function explainNone(repository: string | undefined, faults: string[]): string {
  const editor =
    faults.length > 0
      ? `every snippet that the editor sent was ${faults.join(" or ")}`
      : "the editor sent no snippets";
  // A repository may be named by its URL, which may hold credentials.
  const name = repository?.replace(/\/\/[^/]*@/, "//");
  return name
    ? `The repository "${name}" is not indexed, and ${editor}.`
    : `No repository is indexed, and ${editor}.`;
}
