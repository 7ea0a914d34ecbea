import type { Call, EngineFeature } from "#proto/completion";
import type { GenerateRequest } from "#proto/pool";
import { noCallWork } from "#proto/pool";
import { realign } from "../drafts/handoff.ts";
import { fromBytes, toBytes } from "../engines/engine.ts";
import type { Choice } from "../generation/choice.ts";
import type { Generation } from "../generation/generation.ts";
import type { Tokenizer } from "../prompt/tokenizer.ts";
import { type CallContext, type Decoding, type Progress, type RemoteEngine, RemoteFault } from "./engine.ts";

export type AnswerParts = { engine: RemoteEngine; tokenizer: Tokenizer; endTokens: number[]; now(): number };

/** A check costs a round trip more than a step, so a short draft cannot win. */
const drafting = { leastTokens: 2, mostTokens: 48, mostChecks: 3 };
/** As many as a server gives probabilities for. */
const mostListedTokens = 256;

/** One answer, in the calls that it takes: the healed tail, then the handed draft, then a stream for the rest. */
export class Answer {
  readonly work: Omit<Call, "tier" | "promptTokens" | "outputTokens"> = { ...noCallWork };
  readonly used = new Set<EngineFeature>();
  /** Whether the server has said anything. */
  heard = false;
  readonly #parts: AnswerParts;
  readonly #request: GenerateRequest;
  readonly #generation: Generation;
  readonly #context: CallContext;
  #calls = 0;
  #lastMs: number;

  constructor(parts: AnswerParts, request: GenerateRequest, generation: Generation, context: CallContext) {
    this.#parts = parts;
    this.#request = request;
    this.#generation = generation;
    this.#context = context;
    this.#lastMs = parts.now();
  }

  async write(): Promise<void> {
    const generation = this.#generation;
    const { features } = this.#parts.engine.facts;
    const { stop } = this.#request;
    if (features.includes("priority")) this.used.add("priority");
    if (stop.maxTokens === 0) {
      // A server has no call that only fills its cache.
      await this.#decode({ maxTokens: 1 }, () => false);
      generation.finish = "length";
    }
    while (!generation.finish && generation.owed !== "") await this.#heal();
    if (features.includes("handoff") && stop.kind !== "count") await this.#followHandoff();
    // The stream is usually aborted, and then never says what was cached.
    if (this.#calls === 0 && features.includes("cached-tokens")) await this.#decode({ maxTokens: 1 });
    while (!generation.finish) {
      const maxTokens = stop.maxTokens - generation.scores.length;
      await this.#decode({ maxTokens }, undefined, () => generation.finish !== undefined);
    }
  }

  /** The constraint ends with the tail: under it, a server may forbid the markers that end an answer. */
  async #heal(): Promise<void> {
    const { tokenizer } = this.#parts;
    const generation = this.#generation;
    const before = generation.owed;
    const start = fromBytes(before);
    const obeys = ({ token }: Choice): boolean => {
      const [piece, { owed }] = [tokenizer.pieces[token], generation];
      return owed === "" || (!!piece && (piece.startsWith(owed) || owed.startsWith(piece)));
    };
    this.used.add("healing");
    if (toBytes(start) === before && !start.includes("\0")) {
      const maxTokens = Math.max(1, tokenizer.encode(start).length);
      await this.#decode({ maxTokens, constraint: { start } }, obeys);
      if (generation.owed !== before) return;
    }
    // The tail starts inside a character, or the server took a marker for the text of its name.
    const { longer, shorter } = tokenizer.index.allowed(before);
    const among = [...shorter, ...longer.toSorted()].slice(0, mostListedTokens);
    await this.#decode({ maxTokens: 1, constraint: { among } }, obeys);
    if (generation.owed === before) throw new RemoteFault("failing", "The server ignored a constraint.");
  }

  async #followHandoff(): Promise<void> {
    const { engine, tokenizer } = this.#parts;
    const generation = this.#generation;
    const { handoff } = this.#request;
    for (let checks = 0; handoff && !generation.finish && checks < drafting.mostChecks; checks++) {
      const continuation = realign(handoff, generation.text)?.continuation ?? "";
      const draft = generation.usefulPart(
        tokenizer.encode(continuation.toWellFormed()).slice(0, drafting.mostTokens),
      );
      if (draft.length < drafting.leastTokens) return;
      const progress = await engine.checkDraft(generation.tokens, draft, this.#context).catch((error) => {
        if (!(error instanceof RemoteFault && error.kind === "refused")) throw error;
      });
      // The answer needs no draft.
      if (!progress) return;
      this.#calls++;
      this.#note(progress, true);
      this.used.add("handoff");
      this.work.draftTokens += draft.length;
      // Each choice is the model's own. Those after the first difference follow a text that it did not write.
      for (const [i, choice] of progress.choices.entries()) {
        generation.accept(choice);
        if (choice.token !== draft[i]) break;
        this.work.acceptedDraftTokens++;
        if (generation.finish) break;
      }
    }
  }

  /** Takes choices until one is not `welcome`. The call runs to its end unless `enough` says otherwise. */
  async #decode(
    decoding: Pick<Decoding, "maxTokens" | "constraint">,
    welcome: (choice: Choice) => boolean = () => true,
    enough: () => boolean = () => false,
  ): Promise<void> {
    const { engine, endTokens } = this.#parts;
    const generation = this.#generation;
    const ends = { endTokens, endless: this.#request.stop.kind === "count" };
    let taking = true;
    this.#calls++;
    for await (const progress of engine.decode(
      { prompt: generation.tokens, ...decoding, ...ends },
      this.#context,
    )) {
      this.#note(progress, this.heard);
      for (const choice of progress.choices) {
        taking &&= !generation.finish && welcome(choice);
        if (taking) generation.accept(choice);
      }
      if (enough()) return;
    }
  }

  /** Times are as seen from here, so they include the network and the server's own queue. */
  #note({ choices, cachedTokens }: Progress, decoding: boolean): void {
    const nowMs = this.#parts.now();
    const spentMs = nowMs - this.#lastMs;
    this.#lastMs = nowMs;
    this.work[this.heard ? "decodeMs" : "prefillMs"] += spentMs;
    if (this.#generation.scores.length > 0) this.work.afterFirstTokenMs += spentMs;
    if (decoding && choices.length > 0) this.work.decodePasses++;
    this.heard = true;
    if (this.#calls > 1 || cachedTokens === undefined) return;
    this.work.cachedTokens = cachedTokens;
    this.used.add("cached-tokens");
  }
}
