import { fromBytes, toBytes } from "../engines/engine.ts";
import type { Generation } from "../generation/generation.ts";
import type { Tokenizer } from "../prompt/tokenizer.ts";
import { Acceptance, type DraftClass } from "./acceptance.ts";
import { type DraftSource, lookUp } from "./lookup.ts";
import { chooseDraftLength, type PassCosts } from "./pass-costs.ts";

/** The first `length` guesses are computed. The one after them is still scored, so that a class can recover. */
export type Draft = { guesses: (DraftClass & { token: number })[]; length: number };

export const noDraft: Draft = { guesses: [], length: 0 };

export type DraftRequest = {
  generation: Generation;
  prefix: string;
  sources: readonly DraftSource[];
  /** Tokens that the pass holds anyway. */
  passTokens: number;
  mostTokens: number;
};

export class Drafter {
  readonly #tokenizer: Tokenizer;
  readonly #costs: PassCosts;
  readonly #acceptance = new Acceptance();

  constructor(tokenizer: Tokenizer, costs: PassCosts) {
    this.#tokenizer = tokenizer;
    this.#costs = costs;
  }

  propose({ generation, prefix, sources, passTokens, mostTokens }: DraftRequest): Draft {
    const owed = fromBytes(generation.owed);
    // A tail that starts inside a character cannot be tokenized as text.
    if (toBytes(owed) !== generation.owed) return noDraft;
    const match = lookUp(prefix + generation.text, sources);
    const tokens = this.#tokenizer.encode((owed + (match?.continuation ?? "")).toWellFormed());
    // The last token may be half of one, cut off by the cursor or by the end of the lookup.
    const useful = generation.usefulPart(tokens.slice(0, -1)).slice(0, mostTokens);

    let written = -generation.owed.length;
    const guesses = useful.map((token): Draft["guesses"][number] => {
      const matchedChars = (match?.matchedChars ?? 0) + Math.max(0, written);
      written += this.#tokenizer.pieces[token]?.length ?? 0;
      return { token, matchedChars, kind: match && written > 0 ? match.kind : "tail" };
    });
    const chances = guesses.map((guess) => this.#acceptance.chance(guess));
    return { guesses, length: chooseDraftLength(this.#costs, passTokens, chances) };
  }

  /** `chosen` are the model's own tokens from the pass: those it agreed with, then one more. */
  learn(draft: Draft, chosen: readonly number[]): void {
    for (const [i, token] of chosen.entries()) {
      const guess = draft.guesses[i];
      if (guess) this.#acceptance.observe(guess, guess.token === token);
    }
  }
}
