import { z } from "zod";
import type { Caller } from "./caller.ts";
import type { Call, PromptExplanation, Snippet } from "./completion.ts";
import type { StopRule } from "./stop.ts";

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
  stop: StopRule;
  healing: boolean;
  drafts: boolean;
  /** The time left, not a clock time. */
  deadlineMs: number;
  explain: boolean;
};

/** `stop`: the stop rule was met. `end`: the model ended by itself. The others cut the text short. */
export type Finish = "stop" | "end" | "length" | "deadline" | "cancelled";

export type TokenScore = {
  /** Where the token ends in the text, in UTF-16 units. An end token ends one past the text. */
  end: number;
  probability: number;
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
}
