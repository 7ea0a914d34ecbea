import { z } from "zod";
import type { Caller } from "./caller.ts";
import type { Call, PromptExplanation, Snippet } from "./completion.ts";
import type { StopRule } from "./stop.ts";

/**
 * Another answer for this place, as a draft. `lead` is the end of the prefix that it answered, and `scores`
 * are those of `text`. Since then, `typed` was inserted at its cursor: it may follow the text or depart from it.
 */
export type Handoff = { lead: string; text: string; scores: TokenScore[]; typed: string };

export type GiveUp =
  /** When the probabilities of the first line's tokens multiply to less than this. */
  | { kind: "product"; below: number }
  /** When the first `tokens` unmasked tokens have a lower mean probability. */
  | { kind: "first-mean"; tokens: number; below: number };

/** All text is well formed, has LF line ends, and is within `limits`. */
export type GenerateRequest = {
  caller: Caller;
  /** With the caller, names the KV cache. */
  document: string;
  path?: string | undefined;
  repository?: string | undefined;
  /** The language's line comment, for families that name files in comments. */
  lineComment?: string | undefined;
  prefix: string;
  suffix: string;
  snippets: Snippet[];
  /** Put as near the cursor as the format allows, so that the cache survives, and only as many as are quick to read. */
  lateSnippets?: Snippet[] | undefined;
  stop: StopRule;
  /** Ends the answer early, with the finish `doubt`, once nothing that follows could change the caller's decision. */
  giveUp?: GiveUp | undefined;
  healing: boolean;
  /** Drafts looked up in the file, the snippets and this tier's earlier answers. */
  drafts: boolean;
  /** Used whatever `drafts` says. */
  handoff?: Handoff | undefined;
  /** The time left, not a clock time. */
  deadlineMs: number;
  explain: boolean;
};

/** `stop`: the stop rule was met. `end`: the model ended by itself. The others cut the text short. */
export type Finish = "stop" | "end" | "length" | "doubt" | "deadline" | "cancelled";

export type TokenScore = {
  /** Where the token ends in the text, in UTF-16 units. An end token ends one past the text. */
  end: number;
  probability: number;
  /** The probability of the second likeliest token. */
  runnerUp: number;
  /** It finished the healed tail, so its probability is among the allowed tokens only. */
  masked: boolean;
};

export type Generated = {
  kind: "generated";
  /** Starts at the cursor, and may run a little past the place where the stop rule was met. */
  text: string;
  finish: Finish;
  scores: TokenScore[];
  /** False for a model with no FIM markers. */
  sawSuffix: boolean;
  call: Call;
  /** How many of `lateSnippets`, from the first, were put in the prompt. */
  lateSnippetsUsed?: number;
  explanation?: PromptExplanation;
};

export type GenerateResult = Generated | { kind: "refused"; reason: "busy" | "unavailable" };

export const ModelFacts = z.object({
  name: z.string(),
  family: z.string().describe("The prompt format recognised from the vocabulary."),
  device: z.string(),
  gpu: z.boolean(),
  threads: z.int().describe("The most that it uses; fewer while other programs are busy."),
  promptTokens: z.int().describe("The prompt's budget."),
  snippetTokens: z.int().describe("The part of that budget that snippets may take."),
  slots: z.int().describe("Documents that can compute at once."),
  weightsMb: z.number(),
  cacheMb: z.number(),
  prefillTokensPerSecond: z.number(),
  stepMs: z.number(),
});
export type ModelFacts = z.infer<typeof ModelFacts>;

export const TierStatus = z.object({
  state: z.enum(["loading", "ready", "down", "off"]),
  model: ModelFacts.optional(),
  pid: z.int().optional().describe("The model's process."),
  problem: z.string().optional().describe("Why it is down."),
});
export type TierStatus = z.infer<typeof TierStatus>;

export interface Pool {
  /** An abort or a passed deadline resolves with what was done so far. */
  generate(request: GenerateRequest, signal: AbortSignal): Promise<GenerateResult>;
  status(): Promise<TierStatus>;
  /** Ends a deleted tenant's work, and drops its prompts, drafts and KV caches. */
  forget?(request: { tenant: string }): Promise<void>;
}
