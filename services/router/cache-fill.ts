import { limits } from "#proto/limits";
import { type Answer, nothing, silence } from "./answer.ts";
import { Inquiry } from "./cascade/inquiry.ts";
import { Retrieval } from "./cascade/retrieval.ts";
import { onlyTheCache } from "./cascade/warm-up.ts";
import { planSuggestion } from "./cleanup/plan.ts";
import type { Services } from "./consultation.ts";
import type { Question } from "./question.ts";

/** A client's warm-up: pins its snippets, and has the small tier read the prompt that the next keystroke needs. */
export async function fillCache(
  services: Services,
  question: Question,
  signal: AbortSignal,
): Promise<Answer> {
  const plan = planSuggestion(question.cursor, { lines: "auto", mustAnswer: true }, services.syntax);
  const { state, model } = await services.small.status();
  if (plan.kind === "skip" || state !== "ready") return silence("warm-up");
  const allowedMs = limits.manualDeadlineMs;
  const retrieval = new Retrieval(services, question, { budgetTokens: model?.snippetTokens ?? 0, allowedMs });
  const context = await question.document.context.choose(false, () => retrieval.assemble(signal));
  const inquiry = new Inquiry(services, question, { plan, context, allowedMs, signal });
  await inquiry.ask("small", { stop: onlyTheCache.stop });
  return inquiry.conclude(nothing("warm-up"));
}
