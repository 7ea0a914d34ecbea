import { TandemError } from "#proto/errors";
import type { EngineFacts } from "#proto/pool";
import type { Vocabulary } from "../engines/engine.ts";
import type { Choice } from "../generation/choice.ts";

/** Whose cache a call may read, when it runs, and what ends it. The lowest priority goes first. */
export type CallContext = { salt: string; priority: number; signal: AbortSignal };

export type Decoding = {
  prompt: readonly number[];
  maxTokens: number;
  /** The output starts with this text, or is one of these tokens. Probabilities are among what that allows. */
  constraint?: { start: string } | { among: readonly number[] } | undefined;
  endTokens?: readonly number[];
  /** End tokens are never chosen. */
  endless?: boolean;
};

/** What one of the server's passes chose. A count of cached tokens comes only once a call has run to its end. */
export type Progress = { choices: Choice[]; cachedTokens?: number | undefined };

/** A model in another program, which keeps its own caches and chooses its own tokens, greedily. */
export interface RemoteEngine {
  readonly name: string;
  readonly facts: EngineFacts;
  readonly vocabulary: Vocabulary;
  readonly contextTokens: number;
  readonly speed: { prefillTokensPerSecond: number; stepMs: number };
  /** Leaving the loop early aborts the call at the server. */
  decode(decoding: Decoding, context: CallContext): AsyncIterable<Progress>;
  /** In one pass, the model's own choice at each of the draft's places and after it. Needs the feature `handoff`. */
  checkDraft(prompt: readonly number[], draft: readonly number[], context: CallContext): Promise<Progress>;
  /** Rejects unless the same model is still there. A `thorough` one also has it compute a token. */
  heartbeat(thorough: boolean, signal: AbortSignal): Promise<void>;
}

/**
 * `failing`: no answer, or a broken one. `busy`: the server sheds load. `refused`: it is well, but will not take
 * this call. `changed`: it is no longer what was verified.
 */
export type FaultKind = "failing" | "busy" | "refused" | "changed";

/** Its message and its cause never hold anything from a reply's body, which may repeat the prompt. */
export class RemoteFault extends TandemError {
  readonly kind: FaultKind;
  readonly status: number | undefined;

  constructor(kind: FaultKind, message: string, status?: number) {
    super("engine-unavailable", message);
    this.kind = kind;
    this.status = status;
  }
}
