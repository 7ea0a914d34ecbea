import { z } from "zod";
import { Caller } from "./caller.ts";
import { Snippet } from "./completion.ts";

export const AssembleRequest = z.object({
  caller: Caller,
  path: z.string().optional(),
  /** A repository's name or git URL. Default: all that the caller may read. */
  repository: z.string().optional(),
  /** Indexed files that the tenant keeps from the models. */
  exclusions: z
    .object({ excludedPaths: z.array(z.string()), excludedLanguages: z.array(z.string()) })
    .optional(),
  /** An id from `languages/`. */
  language: z.string(),
  /** Well formed, with LF line ends, and within `limits`. */
  prefix: z.string(),
  suffix: z.string(),
  /** As the editor sent them, the most useful first. */
  snippets: z.array(Snippet),
  /** What this developer lately wrote in other places, the latest first. */
  recentEdits: z.array(Snippet),
  /** False leaves out the index and the recent edits. */
  retrieval: z.boolean(),
  /** The room that the prompt has for snippets, their paths included. */
  budgetTokens: z.number(),
});
export type AssembleRequest = z.infer<typeof AssembleRequest>;

export const Context = z.object({
  /** Fit for a prompt, the most useful first. */
  snippets: z.array(Snippet),
  /** When there are none, the reason in a sentence. */
  noSnippetsReason: z.string().optional(),
  /** A sentence, when the repository's index could not be used, even if there are other snippets. */
  indexProblem: z.string().optional(),
  /** Changes whenever one of the snapshots that were searched is replaced. */
  indexVersion: z.string().optional(),
});
export type Context = z.infer<typeof Context>;

/** The second search, made on escalation. */
export const RefineRequest = AssembleRequest.extend({
  /** The small tier's answer at the cursor, or a refused one, and the chance from 0 to 1 that it is right. */
  answer: z.object({ text: z.string(), confidence: z.number() }),
  /** What the prompt holds already. */
  known: z.array(Snippet),
});
export type RefineRequest = z.infer<typeof RefineRequest>;

export const Refinement = z.object({
  /** Only what is new and likely to matter at the cursor: each token of it delays the answer. */
  snippets: z.array(Snippet),
  /** They define a name that the cursor is in the middle of, and that the prompt would not show otherwise. */
  definesTypedName: z.boolean(),
});
export type Refinement = z.infer<typeof Refinement>;

export interface Assembler {
  assemble(request: AssembleRequest, signal: AbortSignal): Promise<Context>;
  refine(request: RefineRequest, signal: AbortSignal): Promise<Refinement>;
}
