import type { RouterRequest } from "#proto/router";
import { describeEdit, type Place } from "../documents/edit.ts";
import type { Question } from "../question.ts";
import type { Offer } from "../remainder.ts";
import { readReaction } from "./reaction.ts";
import { Refusals } from "./refusals.ts";
import { Rejection } from "./rejection.ts";
import { statementOf } from "./statement.ts";
import { noticeMs, Suggestion } from "./suggestion.ts";
import type { Tally } from "./tally.ts";

type Prefetch = RouterRequest["prefetch"];
type Answered = Omit<Offer, "suggestion">;
export type Recalled = Pick<Question, "earlier" | "rejected" | "refused">;

/** Follows one document's suggestions from request to request, and tells the tally what became of them. */
export class History {
  readonly #tally: Tally;
  readonly #refusals = new Refusals();
  readonly #rejection = new Rejection();
  #last: Place | undefined;
  #offer: Offer | undefined;
  /** The last answer that had a model's output, shown or not. */
  #draft: Answered | undefined;
  /** A suggestion that the request at `place` went beyond, perhaps as a prefetch. `taken` if it holds all of it. */
  #provisional: { offer: Offer; place: Place; taken: boolean } | undefined;

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  /** The suggestion whose outcome is still open. */
  get offer(): Offer | undefined {
    return this.#offer;
  }

  /** Where the cursor really is, if the last request was a prefetch. */
  get beforePrefetch(): Place | undefined {
    return this.#provisional?.offer.place;
  }

  observe(place: Place, nowMs: number, prefetch?: Prefetch): void {
    this.#tally.closeSilent(nowMs);
    const step = this.#last && describeEdit(this.#last, place);
    if (step?.kind !== "typed") this.#rejection.drop();
    this.#last = place;
    const confirmed = this.#settleProvisional(place, nowMs, prefetch);
    // A plugin that prefetches is always one suggestion ahead, and leaps to the end of each remainder too.
    const leapt = step?.kind === "typed" && step.text.length > 1;
    const prefetching = confirmed || (leapt && nowMs - (this.#offer?.suggestion.activeMs ?? 0) < noticeMs);
    const suspicion = prefetch ?? (prefetching ? "possible" : undefined);
    const statement = statementOf(place.prefix);
    const reported = this.#refusals.takeReported(place, statement);
    if (reported) this.#rejection.raise(statement, reported);
    if (this.#offer && !this.#judge(this.#offer, place, nowMs, suspicion)) this.#offer = undefined;
    if (this.#draft && describeEdit(this.#draft.place, place).kind !== "typed") this.#draft = undefined;
  }

  recall(place: Place): Recalled {
    const rejected = this.#rejection.waitsIn(statementOf(place.prefix));
    const recalled = { rejected, refused: this.#refusals.at(place) };
    const edit = this.#draft && describeEdit(this.#draft.place, place);
    const { output, confidence = null, reason } = this.#draft?.answer ?? {};
    if (!output || edit?.kind !== "typed") return recalled;
    const withheld = reason === "unlikely" || reason === "sure-start";
    return { ...recalled, earlier: { handoff: { ...output, typed: edit.text }, confidence, withheld } };
  }

  /** An answer that came too late to be sent is still a draft, unless there is one from further on. */
  keepDraft(answered: Answered): void {
    const behind = this.#draft && describeEdit(this.#draft.place, answered.place).kind !== "typed";
    if (answered.answer.output && !behind) this.#draft = answered;
  }

  /** Takes note of an answer as it is sent. `rejected` is what `recall` said for its request. */
  record(answered: Answered, rejected: boolean, nowMs: number): Suggestion | undefined {
    const { place, answer } = answered;
    if (rejected && answer.calls.length > 0) this.#rejection.spend(statementOf(place.prefix));
    if (answer.output) this.#draft = answered;
    const old = this.#offer;
    const edit = old && describeEdit(old.place, place);
    const same = edit?.kind === "typed" && edit.text + answer.text === old?.answer.text;
    if (old && !same) this.#abandon(old.suggestion, nowMs);
    this.#offer = undefined;
    if (answer.text === "") return undefined;

    const suggestion = same ? old.suggestion : new Suggestion(answer.text, nowMs);
    if (!same) this.#refusals.add(place, answer.text, suggestion);
    this.#tally.keepOpen(suggestion, nowMs);
    this.#offer = { ...answered, suggestion };
    return suggestion;
  }

  /** Typing on from a provisional acceptance confirms it, and anything else takes it back. True if confirmed. */
  #settleProvisional(place: Place, nowMs: number, prefetch: Prefetch): boolean {
    if (!this.#provisional) return false;
    const { offer, place: ahead, taken } = this.#provisional;
    const edit = describeEdit(ahead, place);
    // A plugin repeats a prefetch that brought it nothing, each time it shows the suggestion again.
    const repeated = edit.kind === "typed" && edit.text === "";
    if (repeated && (prefetch || !offer.suggestion.seenBy(nowMs))) return false;
    this.#provisional = undefined;
    if (edit.kind === "typed") {
      this.#tally.infer(offer.suggestion, taken ? "accepted" : "unknown");
      return true;
    }
    if (this.#offer) this.#tally.infer(this.#offer.suggestion, "unseen");
    this.#offer = offer;
    this.#draft = offer;
    return false;
  }

  /** True while the outcome stays open. */
  #judge(offer: Offer, place: Place, nowMs: number, prefetch: Prefetch): boolean {
    const { suggestion } = offer;
    if (suggestion.inferred || suggestion.refused) return false;
    const reaction = readReaction(offer.place, offer.answer.text, place);
    if (reaction.kind === "following") {
      this.#tally.keepOpen(suggestion, nowMs);
      return true;
    }
    if (reaction.kind === "completed") {
      const instant =
        nowMs - suggestion.sentMs < noticeMs || prefetch === "marked" || (prefetch && reaction.exactly);
      if (instant && suggestion.explicit !== "accepted") this.#provisional = { offer, place, taken: true };
      else this.#tally.infer(suggestion, "accepted");
    } else if (prefetch === "marked" && reaction.kind === "departed") {
      // llama.vim puts the suggestion at the end of the line even when the cursor is before some closers.
      this.#provisional = { offer, place, taken: false };
    } else if (reaction.kind === "departed" && suggestion.seenBy(nowMs)) {
      this.#tally.infer(suggestion, reaction.outcome);
      this.#rejection.raise(statementOf(reaction.agreed), suggestion);
    } else this.#abandon(suggestion, nowMs);
    return false;
  }

  #abandon(suggestion: Suggestion, nowMs: number): void {
    this.#tally.infer(suggestion, suggestion.seenBy(nowMs) ? "unknown" : "unseen");
  }
}
