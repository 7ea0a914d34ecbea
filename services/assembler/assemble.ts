import type { AssembleRequest, Context } from "#proto/assembler";
import type { Snippet } from "#proto/completion";
import { limits } from "#proto/limits";
import type { Candidate } from "./candidate.ts";
import { type Cursor, readCursor, weighIdentifiers } from "./cursor.ts";
import { resolveImports } from "./imports/resolve.ts";
import { pack } from "./pack.ts";
import { type Library, type Retrieved, retrieve } from "./retrieval.ts";
import { openScope, type Scope } from "./scope/scope.ts";
import { findCalled } from "./sources/callee.ts";
import { findDistant } from "./sources/distant.ts";
import { fitSnippets, type Screened, screenSnippets } from "./sources/editor.ts";
import { valueEdits } from "./sources/edits.ts";
import { findImported } from "./sources/imported.ts";
import { findMembers, guessTypes, shareAmong } from "./sources/members.ts";
import { findSimilar, sourcesIn } from "./sources/similar.ts";
import { findTyped } from "./sources/typed.ts";
import { totalTokens } from "./tokens.ts";

/** A larger budget comes with a faster engine and a model less easily distracted. */
const leastValueWithin = (budgetTokens: number): number => (budgetTokens < 300 ? 0.1 : 0.05);
const memberValue = 0.5;
const usages = { leastValue: 0.25, names: 3, hits: 6 };
/** Of the budget: what the editor's snippets are sure of, and the most for one signature or one passage. */
const shares = { editor: 0.5, signature: 0.25, passage: 0.4 };

async function findCandidates(cursor: Cursor, scope: Scope, edits: Snippet[]): Promise<Candidate[]> {
  const { receiver, typed } = cursor;
  const imports = await resolveImports(cursor.imports, scope);
  const types = guessTypes(receiver, cursor);
  const members = receiver && !typed ? await findMembers(receiver, types, scope, imports) : [];
  const definitions = [
    ...(await findTyped(cursor, scope, imports, types)),
    ...(await findCalled(cursor.callee, scope, imports)),
    ...shareAmong(members, memberValue, cursor),
    ...(await findImported(cursor, scope, imports)),
  ];
  const expected = new Map(
    definitions
      .filter(({ value, definition }) => value >= usages.leastValue && definition.name !== cursor.callee)
      .sort((a, b) => b.value - a.value)
      .slice(0, usages.names)
      .map(({ value, definition }) => [definition.name, value]),
  );
  const uses = (await scope.search(expected, usages.hits)).filter(({ path }) => scope.speaksLike(path));
  return [
    ...definitions,
    ...findDistant(cursor, scope.ownPath),
    ...findSimilar([...edits, ...sourcesIn(scope, cursor), ...uses], cursor, expected),
  ];
}

/** The editor knows what is open and unsaved, so its snippets lead, after the name being typed. */
function combine(candidates: Candidate[], cursor: Cursor, sent: Snippet[], budgetTokens: number): Snippet[] {
  const assured = fitSnippets(sent, shares.editor * budgetTokens);
  const { snippets, taken } = pack(candidates, {
    budgetTokens: budgetTokens - totalTokens(assured),
    signatureTokens: Math.max(30, shares.signature * budgetTokens),
    passageTokens: Math.max(40, shares.passage * budgetTokens),
    leastValue: leastValueWithin(budgetTokens),
    known: [cursor.shown, ...cursor.below, ...assured.map(({ text }) => text)].join("\n"),
  });
  const leading = taken[0]?.kind === "definition" && taken[0].typed ? 1 : 0;
  const editors = fitSnippets(sent, budgetTokens - totalTokens(snippets));
  return snippets.toSpliced(leading, 0, ...editors).slice(0, limits.snippets);
}

const toSentence = (clauses: string): string => `${clauses.charAt(0).toUpperCase()}${clauses.slice(1)}.`;

function explainNone(
  request: AssembleRequest,
  { found, problems }: Retrieved<unknown>,
  sent: Screened,
): string {
  const faults = sent.snippets.length > 0 ? [...sent.faults, "too long for the prompt"] : sent.faults;
  const editor =
    faults.length > 0
      ? `every snippet that the editor sent was ${faults.join(" or ")}`
      : "the editor sent no snippets";
  const searched = found ? ["nothing in the index was both related enough and short enough"] : [];
  const index = request.retrieval ? [...problems, ...searched].join("; ") : "retrieval is off";
  return toSentence(`${index || "no repository is indexed"}, and ${editor}`);
}

export async function assemble(
  library: Library,
  request: AssembleRequest,
  signal: AbortSignal,
): Promise<Context> {
  const sent = screenSnippets(request.snippets, request);
  const edits = request.retrieval ? screenSnippets(request.recentEdits, request).snippets : [];
  let read: Cursor | undefined;
  const cursor = (): Cursor => {
    read ??= readCursor(request);
    return read;
  };
  const retrieved: Retrieved<Candidate[]> = request.retrieval
    ? await retrieve(library, request, signal, async (opening) => {
        const scope = await openScope({
          ...opening,
          cursor: cursor(),
          identifiers: weighIdentifiers(cursor()),
        });
        return findCandidates(cursor(), scope, edits);
      })
    : { problems: [] };

  const { found, version, problems } = retrieved;
  const candidates = [...(found ?? [])];
  if (edits.length > 0)
    candidates.push(...valueEdits(edits, cursor()), ...(found ? [] : findSimilar(edits, cursor())));
  const snippets =
    candidates.length > 0
      ? combine(candidates, cursor(), sent.snippets, request.budgetTokens)
      : fitSnippets(sent.snippets, request.budgetTokens);
  return {
    snippets,
    ...(snippets.length === 0 && { noSnippetsReason: explainNone(request, retrieved, sent) }),
    ...(problems.length > 0 && { indexProblem: toSentence(problems.join("; ")) }),
    ...(version !== undefined && { indexVersion: version }),
  };
}
