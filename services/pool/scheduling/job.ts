import type { Call } from "#proto/completion";
import type { Finish } from "#proto/pool";
import type { Drafting } from "../drafts/drafter.ts";
import type { Generation } from "../generation/generation.ts";

export type Work = Omit<Call, "tier" | "promptTokens" | "outputTokens">;

export type JobSpec = {
  document: string;
  generation: Generation;
  drafting: Drafting;
  /** Fills the cache and generates nothing. It yields to every other job. */
  warmUp: boolean;
  /** Called once, at once, even in the middle of a pass. */
  onFinish(finish: Finish, work: Work): void;
};

/** One request's way through the scheduler, and the account of the work done for it. */
export class Job {
  readonly spec: JobSpec;
  readonly work: Work = {
    cachedTokens: 0,
    draftTokens: 0,
    acceptedDraftTokens: 0,
    decodePasses: 0,
    prefillMs: 0,
    decodeMs: 0,
    afterFirstTokenMs: 0,
  };
  readonly #now: () => number;
  #firstTokenAtMs: number | undefined;
  #finished = false;

  constructor(spec: JobSpec, now: () => number) {
    this.spec = spec;
    this.#now = now;
  }

  get finished(): boolean {
    return this.#finished;
  }

  /** Reads a pass's rows of logits for as long as the model agrees with the draft. Returns its tokens. */
  verify(draft: readonly number[], rows: readonly Float32Array[]): number[] {
    const { generation } = this.spec;
    const chosen: number[] = [];
    for (const [i, logits] of rows.entries()) {
      const token = generation.advance(logits);
      chosen.push(token);
      if (generation.scores.length > 0) this.#firstTokenAtMs ??= this.#now();
      if (token !== draft[i]) break;
      this.work.acceptedDraftTokens++;
      if (generation.finish) break;
    }
    this.work.draftTokens += draft.length;
    return chosen;
  }

  finish(finish: Finish): void {
    if (this.#finished) return;
    this.#finished = true;
    const afterFirstTokenMs = this.#firstTokenAtMs === undefined ? 0 : this.#now() - this.#firstTokenAtMs;
    this.spec.onFinish(finish, { ...this.work, afterFirstTokenMs });
  }
}
