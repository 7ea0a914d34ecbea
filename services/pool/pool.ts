import { LRUCache } from "lru-cache";
import type { Tier } from "#proto/completion";
import type { Finish, GenerateRequest, GenerateResult, Pool } from "#proto/pool";
import type { Drafting } from "./drafts/drafter.ts";
import { fromBytes } from "./engines/engine.ts";
import { Generation } from "./generation/generation.ts";
import { DocumentPrompt, type PromptFormat } from "./prompt/document-prompt.ts";
import { Job, type Work } from "./scheduling/job.ts";
import type { Scheduler } from "./scheduling/scheduler.ts";

export type PoolParts = {
  tier: Tier;
  format: PromptFormat;
  scheduler: Scheduler;
  now(): number;
};

type Document = { prompt: DocumentPrompt; answers: string[] };

const mostDocuments = 128;
/** Earlier answers, finished or not, are the best drafts for the next keystroke. */
const answers = { kept: 4, leadChars: 40 };

/** Turns requests into jobs, and finished jobs into results. */
export function createGenerate({ tier, format, scheduler, now }: PoolParts): Pool["generate"] {
  const { tokenizer, template, slotTokens } = format;
  const documents = new LRUCache<string, Document>({
    max: mostDocuments,
    memoMethod: () => ({ prompt: new DocumentPrompt(format), answers: [] }),
  });

  return async (request, signal) => {
    if (!scheduler.canAdmit()) return { kind: "refused", reason: "busy" };
    const key = JSON.stringify([request.caller.tenant, request.caller.user, request.document]);
    const document = documents.memo(key);
    const prompt = document.prompt.build(request);
    const generation = new Generation(prompt, {
      tokenizer,
      stop: request.stop,
      giveUp: request.giveUp,
      slotTokens,
    });

    const { finish, work } = await new Promise<{ finish: Finish; work: Work }>((resolve) => {
      const cancel = (): void => job.finish("cancelled");
      const timer = setTimeout(() => job.finish("deadline"), request.deadlineMs);
      const job = new Job(
        {
          document: key,
          generation,
          drafting: draftingFor(request, document),
          warmUp: request.stop.maxTokens === 0,
          onFinish(finish, work) {
            clearTimeout(timer);
            signal.removeEventListener("abort", cancel);
            remember(document, request.prefix, generation.text);
            resolve({ finish, work });
          },
        },
        now,
      );
      signal.addEventListener("abort", cancel);
      if (signal.aborted) cancel();
      // An empty file gives a model with no markers and no start token nothing to continue.
      else if (prompt.tokens.length === 0) job.finish("end");
      else scheduler.admit(job);
    });

    const { text, scores } = generation;
    const result: GenerateResult = {
      kind: "generated",
      text,
      finish,
      scores,
      sawSuffix: template.order !== "prefix-only",
      call: { tier, promptTokens: prompt.tokens.length, outputTokens: generation.outputTokens, ...work },
    };
    if (request.lateSnippets) result.lateSnippetsUsed = prompt.lateSnippetsUsed;
    if (request.explain) {
      const { tokens, tail } = prompt;
      result.explanation = {
        tier,
        text: tokenizer.describe(tokens),
        tokens,
        healed: fromBytes(tail),
        output: text,
      };
    }
    return result;
  };
}

/** A late snippet that the prompt had no room for is still worth looking in. */
function draftingFor(request: GenerateRequest, { answers }: Document): Drafting {
  const { prefix, suffix, snippets, lateSnippets = [], drafts, handoff } = request;
  const code = [...lateSnippets.map(({ text }) => text), suffix, ...snippets.map(({ text }) => text)];
  return { lookup: drafts ? { prefix, sources: { answers, code } } : undefined, handoff };
}

function remember(document: Document, prefix: string, text: string): void {
  if (text === "") return;
  document.answers = [prefix.slice(-answers.leadChars) + text, ...document.answers].slice(0, answers.kept);
}
