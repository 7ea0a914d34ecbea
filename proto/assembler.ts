import type { Caller } from "./caller.ts";
import type { Snippet } from "./completion.ts";

export type AssembleRequest = {
  caller: Caller;
  path?: string | undefined;
  repository?: string | undefined;
  /** Well formed, with LF line ends, and within `limits`. */
  prefix: string;
  suffix: string;
  /** As the editor sent them, the most useful first. */
  snippets: Snippet[];
};

/** Snippets fit for a prompt, the most useful first; when there are none, the reason in a sentence. */
export type Context = { snippets: Snippet[]; noSnippetsReason?: string };

export interface Assembler {
  assemble(request: AssembleRequest, signal: AbortSignal): Promise<Context>;
}
