import type { Handoff } from "#proto/pool";
import { fromBytes, toBytes } from "../engines/engine.ts";
import type { Generation } from "../generation/generation.ts";
import type { Tokenizer } from "../prompt/tokenizer.ts";
import { Acceptance, type DraftClass } from "./acceptance.ts";
import { realign } from "./handoff.ts";
import { type DraftSources, lookUp } from "./lookup.ts";
import { chooseDraftLength, type PassCosts } from "./pass-costs.ts";

type Guess = DraftClass & { token: number };

/**
 * The first `length` guesses are computed. The one after them is still scored, and so is the `rival` draft that
 * promised less, so that a class can recover.
 */
export type Draft = { guesses: Guess[]; length: number; rival: Guess[] };

export const noDraft: Draft = { guesses: [], length: 0, rival: [] };

/** Where a request's drafts come from. Either may be absent. */
export type Drafting = {
  lookup: { prefix: string; sources: DraftSources } | undefined;
  handoff: Handoff | undefined;
};

export type DraftRequest = Drafting & {
  generation: Generation;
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

  propose(request: DraftRequest): Draft {
    const owed = fromBytes(request.generation.owed);
    // A tail that starts inside a character cannot be tokenized as text.
    if (toBytes(owed) !== request.generation.owed) return noDraft;
    const weigh = (guesses: Guess[]): { guesses: Guess[]; length: number; savedMs: number } => {
      const chances = guesses.map((guess) => this.#acceptance.chance(guess));
      return { guesses, ...chooseDraftLength(this.#costs, request.passTokens, chances) };
    };
    const handed = weigh(this.#fromHandoff(request, owed));
    // The other tier saw the same code, so a lookup that differs from an answer being followed is nearly always wrong.
    const following = handed.guesses.some(({ kind }) => kind === "following");
    const found = weigh(following ? [] : this.#fromLookup(request, owed));
    const [best, rival] = handed.savedMs > found.savedMs ? [handed, found] : [found, handed];
    return { guesses: best.guesses, length: best.length, rival: rival.guesses };
  }

  /** `chosen` are the model's own tokens from the pass: those it agreed with, then one more. */
  learn(draft: Draft, chosen: readonly number[]): void {
    for (const guesses of [draft.guesses, draft.rival]) {
      for (const [i, guess] of guesses.slice(0, chosen.length).entries()) {
        this.#acceptance.observe(guess, guess.token === chosen[i]);
        if (guess.token !== chosen[i]) break;
      }
    }
  }

  #fromLookup({ generation, lookup, mostTokens }: DraftRequest, owed: string): Guess[] {
    if (!lookup) return [];
    const match = lookUp(lookup.prefix + generation.text, lookup.sources);
    const tokens = this.#tokenizer.encode((owed + (match?.continuation ?? "")).toWellFormed());
    let written = -generation.owed.length;
    // The last token may be half of one, cut off by the cursor or by the end of the lookup.
    return generation.usefulPart(tokens.slice(0, -1).slice(0, mostTokens)).map((token) => {
      const matchedChars = (match?.matchedChars ?? 0) + Math.max(0, written);
      written += this.#tokenizer.pieces[token]?.length ?? 0;
      return match && written > 0 ? { token, kind: match.kind, matchedChars } : { token, kind: "tail" };
    });
  }

  #fromHandoff({ generation, handoff, mostTokens }: DraftRequest, owed: string): Guess[] {
    const remainder = handoff && realign(handoff, generation.text);
    if (!remainder) return [];
    const tokens = this.#tokenizer.encode((owed + remainder.continuation).toWellFormed());
    let bytes = "";
    let end = 0;
    return generation.usefulPart(tokens.slice(0, mostTokens)).map((token) => {
      const start = end;
      bytes += this.#tokenizer.pieces[token] ?? "";
      end = fromBytes(bytes.slice(generation.owed.length)).length;
      if (end === 0) return { token, kind: "tail" };
      // Once the model has taken one token of a draft that was adrift, it has rejoined.
      const kind = remainder.state === "adrift" && start > 0 ? "rejoined" : remainder.state;
      return { token, kind, probability: remainder.probability(start, end) };
    });
  }
}
