import type { Context } from "#proto/assembler";
import type { CompletionReply, PromptExplanation } from "#proto/completion";
import type { Handoff } from "#proto/pool";
import type { Candidate } from "#proto/routing";
import { currentRequestId } from "./telemetry/scope.ts";

/** What the developer gets, and why. */
export type Verdict = Pick<CompletionReply, "text" | "source" | "reason" | "confidence">;

/** A reply before it is addressed to one request. Its text has LF line ends. */
export type Answer = Omit<CompletionReply, "id" | "explanation"> & {
  context: Context;
  prompts: PromptExplanation[];
  candidates: Candidate[];
  /** The model's own output for this place, shown or not: a later request's draft. */
  output?: Omit<Handoff, "typed"> | undefined;
};

export function nothing(reason: string): Verdict {
  return { text: "", source: "none", reason, confidence: null };
}

export function silence(reason: string): Answer {
  const context = { snippets: [], noSnippetsReason: "No model was called." };
  return { ...nothing(reason), calls: [], context, prompts: [], candidates: [] };
}

export function toReply(
  { context, prompts, candidates, output: _, ...answer }: Answer,
  explain: boolean | undefined,
): CompletionReply {
  const reply = { id: currentRequestId(), ...answer };
  if (!explain) return reply;
  const { snippets, noSnippetsReason } = context;
  const why = snippets.length === 0 && noSnippetsReason ? { noSnippetsReason } : {};
  return { ...reply, explanation: { snippets, ...why, prompts, candidates } };
}
