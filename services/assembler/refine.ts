import type { Refinement, RefineRequest } from "#proto/assembler";
import type { Candidate, Passage } from "./candidate.ts";
import { type Cursor, findCallee, readCursor, weighIdentifiers } from "./cursor.ts";
import { resolveImports } from "./imports/resolve.ts";
import { namesIn, wordsIn } from "./names.ts";
import { pack } from "./pack.ts";
import { type Library, retrieve } from "./retrieval.ts";
import { openScope, type Scope } from "./scope/scope.ts";
import { findCalled } from "./sources/callee.ts";
import { findDistant } from "./sources/distant.ts";
import { findNearGuesses } from "./sources/guessed.ts";
import { findMembers, guessTypes, shareAmong } from "./sources/members.ts";
import { findSimilarToAnswer, sourcesIn } from "./sources/similar.ts";
import { findTyped } from "./sources/typed.ts";

type Answer = RefineRequest["answer"];

const leastValue = 0.3;
const memberValue = 0.6;
/** A similar line is less often needed than a definition of the same value. */
const passageShare = 0.75;
const most = { signatureTokens: 32, passageTokens: 40, answerNames: 8, answerChars: 400 };
const nothing: Refinement = { snippets: [], definesTypedName: false };

/** It will stand just above the cursor's line, so it needs no lead for the model to find it by. */
function toLine(passage: Passage): Passage {
  const lines = [passage.lines[passage.focus]?.trim() ?? ""];
  return { ...passage, lines, focus: 0, value: passageShare * passage.value };
}

/** One query for both: each side's weights add up to its share. */
function blendIdentifiers(cursor: Cursor, { text, confidence }: Answer): Map<string, number> {
  const answered = [...new Set(namesIn(cursor.typed + text))].slice(0, most.answerNames);
  const context = weighIdentifiers(cursor);
  const total = [...context.values()].reduce((sum, weight) => sum + weight, 0);
  const blended = new Map([...context].map(([name, weight]) => [name, ((1 - confidence) * weight) / total]));
  for (const name of answered) blended.set(name, (blended.get(name) ?? 0) + confidence / answered.length);
  return new Map([...blended].filter(([, weight]) => weight > 0));
}

async function findCandidates(
  cursor: Cursor,
  scope: Scope,
  answer: Answer,
  known: Set<string>,
): Promise<Candidate[]> {
  const { receiver, typed } = cursor;
  const imports = await resolveImports(cursor.imports, scope);
  const types = guessTypes(receiver, cursor);
  const members = receiver ? await findMembers(receiver, types, scope, imports) : [];
  const likely = [...members, ...imports.flatMap(({ definition }) => definition ?? [])];
  const named = [
    ...(await findTyped(cursor, scope, imports, types)),
    ...(typed ? [] : shareAmong(members, memberValue, cursor)),
    ...(await findNearGuesses(answer.text, cursor, scope, likely)),
  ];
  const opened = findCallee(`${typed}${answer.text.slice(0, answer.text.indexOf("(") + 1)}`);
  const called = [
    ...(await findCalled(cursor.callee, scope, imports)),
    ...(await findCalled(opened, scope, imports)).map((call) => ({
      ...call,
      value: call.value * (0.5 + answer.confidence / 2),
    })),
  ];
  return [
    ...named.filter(({ definition }) => !known.has(definition.name)),
    ...called,
    ...findDistant(cursor, scope.ownPath).map(toLine),
    ...findSimilarToAnswer(sourcesIn(scope, cursor), cursor, answer).map(toLine),
  ];
}

export async function refine(
  library: Library,
  request: RefineRequest,
  signal: AbortSignal,
): Promise<Refinement> {
  if (!request.retrieval) return nothing;
  const answer = {
    text: request.answer.text.slice(0, most.answerChars),
    confidence: Math.min(1, Math.max(0, request.answer.confidence || 0)),
  };
  const { found } = await retrieve(library, request, signal, async (opening) => {
    // Here the budget is not the prompt's share for snippets, and says nothing of how much prefix is shown.
    const cursor = readCursor({ ...request, budgetTokens: 0 });
    const known = [cursor.shown, ...request.known.map(({ text }) => text)].join("\n");
    const scope = await openScope({ ...opening, cursor, identifiers: blendIdentifiers(cursor, answer) });
    const candidates = await findCandidates(cursor, scope, answer, new Set(wordsIn(known)));
    const { signatureTokens, passageTokens } = most;
    const { budgetTokens } = request;
    const { snippets } = pack(candidates, {
      budgetTokens,
      signatureTokens,
      passageTokens,
      leastValue,
      known,
    });
    // A passage that shows the name does as well as its definition.
    const added = new Set(snippets.flatMap(({ text }) => wordsIn(text)));
    const definesTypedName = candidates.some(
      (found) =>
        found.kind === "definition" &&
        found.typed &&
        found.value >= leastValue &&
        found.definition.name !== cursor.typed &&
        added.has(found.definition.name),
    );
    return { snippets, definesTypedName };
  });
  return found ?? nothing;
}
