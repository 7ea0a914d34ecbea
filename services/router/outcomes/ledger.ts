import { LRUCache } from "lru-cache";
import type { Caller } from "#proto/caller";
import type { Feedback, OutcomeCounts } from "#proto/feedback";
import { ownerOf } from "../documents/owner.ts";
import { type Suggestion, silenceMs } from "./suggestion.ts";

const most = { callers: 512, repliesPerCaller: 256, open: 4096 };

/** Counts each suggestion once, and finds it by the id of any reply that carried it. */
export class Ledger {
  readonly #counts: OutcomeCounts = {
    explicit: { accepted: 0, partial: 0, rejected: 0 },
    inferred: { accepted: 0, partial: 0, rejected: 0 },
    unknown: 0,
  };
  /** By caller, so that one can neither reach another's ids nor crowd them out. An empty reply has no suggestion. */
  readonly #replies = new LRUCache<string, Map<string, Suggestion | undefined>>({
    max: most.callers,
    memoMethod: () => new Map(),
  });
  /** Those that wait for an inference, the longest idle first. */
  readonly #open = new Set<Suggestion>();

  addReply(caller: Caller, id: string, suggestion: Suggestion | undefined): void {
    const replies = this.#replies.memo(ownerOf(caller)).set(id, suggestion);
    const [oldest] = replies.keys();
    if (oldest && replies.size > most.repliesPerCaller) replies.delete(oldest);
  }

  /** False when the id is not one of this caller's. A later report replaces an earlier one. */
  report({ caller, id, outcome }: Feedback & { caller: Caller }): boolean {
    const replies = this.#replies.get(ownerOf(caller));
    const suggestion = replies?.get(id);
    if (!suggestion) return replies?.has(id) ?? false;
    suggestion.visible = true;
    if (outcome !== "shown") this.#recount(suggestion, { explicit: outcome });
    return true;
  }

  keepOpen(suggestion: Suggestion, nowMs: number): void {
    suggestion.activeMs = nowMs;
    this.#open.delete(suggestion);
    this.#open.add(suggestion);
  }

  /** The first inference stands. */
  infer(suggestion: Suggestion, inferred: NonNullable<Suggestion["inferred"]>): void {
    this.#open.delete(suggestion);
    if (!suggestion.inferred)
      this.#recount(suggestion, { inferred: suggestion.visible ? inferred : "unseen" });
  }

  closeSilent(nowMs: number): void {
    for (const suggestion of this.#open) {
      if (nowMs - suggestion.activeMs < silenceMs && this.#open.size <= most.open) return;
      this.infer(suggestion, "unknown");
    }
  }

  counts(nowMs: number): OutcomeCounts {
    this.closeSilent(nowMs);
    return structuredClone(this.#counts);
  }

  #recount(suggestion: Suggestion, news: Pick<Suggestion, "explicit" | "inferred">): void {
    this.#add(suggestion, -1);
    this.#add(Object.assign(suggestion, news), 1);
  }

  #add({ explicit, inferred }: Suggestion, step: 1 | -1): void {
    if (explicit) this.#counts.explicit[explicit] += step;
    else if (inferred === "unknown") this.#counts.unknown += step;
    else if (inferred && inferred !== "unseen") this.#counts.inferred[inferred] += step;
  }
}
