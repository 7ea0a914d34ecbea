import type { Finish, GiveUp, TokenScore } from "#proto/pool";
import type { StopRule } from "#proto/stop";
import type { Bytes } from "../engines/engine.ts";
import type { Tokenizer } from "../prompt/tokenizer.ts";
import { type Choice, chooseAmong, chooseFreely } from "./choice.ts";
import { shouldGiveUp } from "./doubt.ts";
import { shouldStop } from "./stop.ts";

/** Greedy decoding of one answer, a row of logits at a time. It knows nothing of drafts, so they cannot change it. */
export class Generation {
  /** The prompt, then each chosen token. */
  readonly tokens: number[];
  readonly promptLength: number;
  readonly scores: TokenScore[] = [];
  /** What is left of the healed tail. */
  owed: Bytes;
  /** The new text, in whole characters. */
  text = "";
  finish: Finish | undefined;
  readonly #tokenizer: Tokenizer;
  readonly #stop: StopRule;
  readonly #giveUp: GiveUp | undefined;
  readonly #mostTokens: number;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(
    prompt: { tokens: readonly number[]; tail: Bytes },
    setting: { tokenizer: Tokenizer; stop: StopRule; giveUp?: GiveUp | undefined; slotTokens: number },
  ) {
    this.tokens = [...prompt.tokens];
    this.promptLength = prompt.tokens.length;
    this.owed = prompt.tail;
    this.#tokenizer = setting.tokenizer;
    this.#stop = setting.stop;
    this.#giveUp = setting.giveUp;
    this.#mostTokens = setting.slotTokens;
  }

  /** Tokens that added text. */
  get outputTokens(): number {
    return this.scores.length - (this.finish === "end" ? 1 : 0);
  }

  /** Chooses the next token. */
  advance(logits: Float32Array): number {
    const owed = this.owed;
    return this.accept(
      owed !== "" ? chooseAmong(logits, this.#tokenizer.index.allowed(owed)) : this.#chooseNew(logits),
    );
  }

  /** Adds a token that has been chosen. While bytes are owed, it must be one that they allow. */
  accept({ token, ...chances }: Choice): number {
    const owed = this.owed;
    const piece = this.#tokenizer.pieces[token];
    if (!piece) {
      this.scores.push({ end: this.text.length + 1, ...chances, masked: false });
      this.finish = "end";
      return token;
    }
    this.tokens.push(token);
    this.owed = owed.slice(piece.length);
    if (piece.length > owed.length) {
      this.text += this.#decoder.decode(Buffer.from(piece.slice(owed.length), "latin1"), { stream: true });
      this.scores.push({ end: this.text.length, ...chances, masked: owed !== "" });
      if (shouldStop(this.#stop, this.text)) this.finish = "stop";
      else if (this.scores.length >= this.#stop.maxTokens) this.finish = "length";
      else if (this.#giveUp && shouldGiveUp(this.#giveUp, this.text, this.scores)) this.finish = "doubt";
    }
    if (this.tokens.length > this.#mostTokens) this.finish ??= "length";
    return token;
  }

  /** The start of a draft that is worth computing: the token that ends the answer is chosen, never fed. */
  usefulPart(draft: readonly number[]): number[] {
    let owed = this.owed.length;
    let text = this.text;
    let count = this.scores.length;
    const end = draft.findIndex((token, i) => {
      const piece = this.#tokenizer.pieces[token] ?? "";
      if (piece.length > owed) count++;
      text += Buffer.from(piece.slice(owed), "latin1").toString();
      owed = Math.max(0, owed - piece.length);
      const full = count >= this.#stop.maxTokens || this.tokens.length + i >= this.#mostTokens;
      return full || (text !== "" && shouldStop(this.#stop, text));
    });
    return draft.slice(0, end < 0 ? undefined : end);
  }

  #chooseNew(logits: Float32Array): Choice {
    const choice = chooseFreely(logits);
    const { pieces } = this.#tokenizer;
    if (this.#stop.kind !== "count" || pieces[choice.token]) return choice;
    return chooseFreely(logits.map((logit, id) => (pieces[id] ? logit : Number.NEGATIVE_INFINITY)));
  }
}
