import type { Tier } from "#proto/completion";
import { type Finish, type Generated, type GenerateRequest, noCallWork } from "#proto/pool";
import { fromBytes } from "../engines/engine.ts";
import type { Generation } from "../generation/generation.ts";
import type { Prompt } from "../prompt/document-prompt.ts";
import type { Answer } from "./answer.ts";
import type { Session } from "./session.ts";

export type Attempt = { prompt: Prompt; generation: Generation; answer: Answer };

/** A request that ended while it waited has no attempt. */
export function report(
  { tier, session, finish, queueMs }: { tier: Tier; session: Session; finish: Finish; queueMs: number },
  request: GenerateRequest,
  attempt: Attempt | undefined,
): Generated {
  const { text = "", scores = [], outputTokens = 0 } = attempt?.generation ?? {};
  const { tokens = [], tail = "", lateSnippetsUsed = 0 } = attempt?.prompt ?? {};
  const { work = noCallWork, used = [] } = attempt?.answer ?? {};
  const { template, tokenizer } = session.format;
  const result: Generated = {
    kind: "generated",
    text,
    finish,
    scores,
    sawSuffix: template.order !== "prefix-only",
    call: { tier, promptTokens: tokens.length, outputTokens, queueMs, ...work, used: [...used].sort() },
  };
  if (request.lateSnippets) result.lateSnippetsUsed = lateSnippetsUsed;
  if (request.explain)
    result.explanation = {
      tier,
      text: tokenizer.describe(tokens),
      tokens,
      healed: fromBytes(tail),
      output: text,
    };
  return result;
}
