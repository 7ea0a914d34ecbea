import { randomUUID } from "node:crypto";
import type { Context } from "#proto/assembler";
import type { CompletionReply, PromptExplanation } from "#proto/completion";
import type { Generated, Handoff, TokenScore } from "#proto/pool";
import type { Candidate } from "#proto/routing";

/** A reply before it is addressed to one request. Its text has LF line ends. */
export type Answer = Omit<CompletionReply, "id" | "explanation"> & {
  context: Context;
  prompts: PromptExplanation[];
  candidates: Candidate[];
  /** The model's own output for this place, shown or not: a later request's draft. */
  output?: Omit<Handoff, "typed"> | undefined;
};

export function silence(reason: string): Answer {
  const context = { snippets: [], noSnippetsReason: "No model was called." };
  return {
    text: "",
    source: "none",
    reason,
    confidence: null,
    calls: [],
    context,
    prompts: [],
    candidates: [],
  };
}

/** `text` is what clean-up left of the model's output. */
export function answerFrom(generated: Generated, text: string, context: Context): Answer {
  const { call, finish, scores, explanation } = generated;
  const work = { calls: [call], context, prompts: explanation ? [explanation] : [], candidates: [] };
  if (finish === "cancelled") return { ...silence("superseded"), ...work };
  if (text === "") return { ...silence(finish === "deadline" ? "deadline" : "nothing-useful"), ...work };
  const reason = finish === "deadline" ? "deadline" : "only-tier";
  return {
    text,
    source: call.tier,
    reason,
    confidence: confidenceOf(scores, endInOutput(text, generated.text)),
    ...work,
  };
}

/** Clean-up changes white space and cuts the end, so the other characters say where the shown text stops. */
function endInOutput(shown: string, output: string): number {
  const visible = shown.replace(/\s/g, "").length;
  return ([...output.matchAll(/\S/g)][visible - 1]?.index ?? output.length - 1) + 1;
}

/**
 * The probability of the tokens that wrote the first `length` characters, and of the one that ended them.
 * Tokens that only repeat typed text have no score. The one that finishes it can read 1 because it had no
 * rival, so it may lower the product but is not evidence by itself.
 */
export function confidenceOf(scores: readonly TokenScore[], length: number): number | null {
  const last = scores.findIndex((score) => score.end > length);
  const counted = last < 0 ? scores : scores.slice(0, last + 1);
  if (counted.every((score) => score.masked)) return null;
  return counted.reduce((product, score) => product * score.probability, 1);
}

export function toReply(
  { context, prompts, candidates, output: _, ...answer }: Answer,
  explain: boolean | undefined,
): CompletionReply {
  const reply = { id: `cmpl-${randomUUID()}`, ...answer };
  return explain ? { ...reply, explanation: { ...context, prompts, candidates } } : reply;
}
