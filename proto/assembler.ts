import type { Caller } from "./caller.ts";
import type { Snippet } from "./completion.ts";
import type { ExclusionRules } from "./exclusions/exclusions.ts";

export type AssembleRequest = {
  caller: Caller;
  path?: string | undefined;
  /** A repository's name or git URL. Default: all that the caller may read. */
  repository?: string | undefined;
  /** Indexed files that the tenant keeps from the models. */
  exclusions?: ExclusionRules | undefined;
  /** An id from `languages/`. */
  language: string;
  /** Well formed, with LF line ends, and within `limits`. */
  prefix: string;
  suffix: string;
  /** As the editor sent them, the most useful first. */
  snippets: Snippet[];
  /** What this developer lately wrote in other places, the latest first. */
  recentEdits: Snippet[];
  /** False leaves out the index and the recent edits. */
  retrieval: boolean;
  /** The room that the prompt has for snippets, their paths included. */
  budgetTokens: number;
};

export type Context = {
  /** Fit for a prompt, the most useful first. */
  snippets: Snippet[];
  /** When there are none, the reason in a sentence. */
  noSnippetsReason?: string;
  /** A sentence, when the repository's index could not be used, even if there are other snippets. */
  indexProblem?: string;
  /** Changes whenever one of the snapshots that were searched is replaced. */
  indexVersion?: string;
};

/** The second search, made on escalation. */
export type RefineRequest = AssembleRequest & {
  /** The small tier's answer at the cursor, or a refused one, and the chance from 0 to 1 that it is right. */
  answer: { text: string; confidence: number };
  /** What the prompt holds already. */
  known: Snippet[];
};

export type Refinement = {
  /** Only what is new and likely to matter at the cursor: each token of it delays the answer. */
  snippets: Snippet[];
  /** They define a name that the cursor is in the middle of, and that the prompt would not show otherwise. */
  definesTypedName: boolean;
};

export interface Assembler {
  assemble(request: AssembleRequest, signal: AbortSignal): Promise<Context>;
  refine(request: RefineRequest, signal: AbortSignal): Promise<Refinement>;
}
