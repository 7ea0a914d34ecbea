import type { Assembler, Context } from "#proto/assembler";
import type { Clock } from "#proto/clock";
import { limits } from "#proto/limits";
import type { GenerateRequest, Pool } from "#proto/pool";
import { type Answer, answerFrom, silence } from "./answer.ts";
import type { Cascade } from "./cascade/cascade.ts";
import { cleanUp } from "./cleanup/cleanup.ts";
import { planSuggestion } from "./cleanup/plan.ts";
import type { Question } from "./question.ts";
import type { Syntax } from "./syntax/syntax.ts";

export type Services = {
  small: Pool;
  large?: Pool | undefined;
  assembler: Assembler;
  syntax: Syntax;
  clock: Clock;
  cascade: Cascade;
};

/** Plans a suggestion, gathers its context, asks the model and cleans up. */
export async function consultModel(
  services: Services,
  question: Question,
  signal: AbortSignal,
): Promise<Answer> {
  const { small, assembler, syntax, clock } = services;
  const { request, cursor, document } = question;
  const { caller, path, repository, overrides = {} } = request;
  const manual = request.trigger === "manual";
  const mustAnswer = manual || overrides.tier !== undefined || overrides.outputTokens !== undefined;
  const plan = planSuggestion(cursor, { lines: request.lines ?? "auto", mustAnswer }, syntax);
  if (plan.kind === "skip") return silence(plan.reason);

  const { prefix, suffix } = cursor;
  const offered = request.snippets ?? [];
  const assemble = (until: AbortSignal): Promise<Context> =>
    assembler.assemble(
      {
        caller,
        path,
        repository,
        prefix,
        suffix,
        snippets: offered,
        language: cursor.language.id,
        recentEdits: question.recentEdits,
        retrieval: overrides.retrieval ?? true,
        budgetTokens: 600,
      },
      until,
    );
  const pinned = question.keystroke && !manual && !request.overrides;
  const context = await document.context.choose(pinned, () => assemble(signal));

  const allowedMs = request.deadlineMs ?? (manual ? limits.manualDeadlineMs : limits.typingDeadlineMs);
  const generate: GenerateRequest = {
    caller,
    document: document.id,
    path: path?.toWellFormed(),
    repository: repository?.toWellFormed(),
    lineComment: cursor.language.lineComment,
    prefix,
    suffix: plan.promptSuffix,
    snippets: context.snippets,
    stop: overrides.outputTokens ? { kind: "count", maxTokens: overrides.outputTokens } : plan.stop,
    healing: overrides.healing ?? true,
    drafts: overrides.drafts ?? true,
    deadlineMs: Math.max(0, allowedMs - (clock.now() - question.arrivedMs)),
    explain: request.explain ?? false,
  };
  const result = await small.generate(generate, signal);
  if (result.kind === "refused") return { ...silence(result.reason), context };

  if (!signal.aborted && offered.length + context.snippets.length > 0) {
    const warmUp = { stop: { kind: "count", maxTokens: 0 }, deadlineMs: limits.manualDeadlineMs } as const;
    document.context.refreshWhenIdle(assemble, ({ snippets }, until) =>
      small.generate({ ...generate, ...warmUp, snippets }, until),
    );
  }
  const text = overrides.outputTokens ? result.text : cleanUp({ ...result, cursor, plan }, syntax);
  return answerFrom(result, text, context);
}
