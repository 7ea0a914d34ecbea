import type { Clock } from "#proto/clock";
import type { Feedback, OutcomeCounts } from "#proto/feedback";
import type { OutcomeName, UsageEvent } from "#proto/usage";
import { type Origin, type Outcome, type Suggestion, silenceMs } from "./suggestion.ts";

const mostOpen = 16_384;
/** Silent suggestions are closed in groups, at most this late. */
const leastSweepMs = 1000;

export const noOutcomes = (): OutcomeCounts => ({
  explicit: { accepted: 0, partial: 0, rejected: 0 },
  inferred: { accepted: 0, partial: 0, rejected: 0 },
  unknown: 0,
});

function nameOf({ explicit, inferred }: Suggestion): OutcomeName | undefined {
  if (explicit) return `explicit-${explicit}`;
  if (!inferred || inferred === "unseen") return undefined;
  return inferred === "unknown" ? inferred : `inferred-${inferred}`;
}

/** Counts each of one tenant's suggestions once, and reports every change to the count as an event. */
export class Tally {
  readonly #clock: Clock;
  readonly #emit: (event: UsageEvent) => void;
  readonly #counts = noOutcomes();
  /** Those that wait for an inference, the longest idle first. */
  readonly #open = new Set<Suggestion>();
  #cancelSweep: (() => void) | undefined;

  constructor(clock: Clock, emit: (event: UsageEvent) => void) {
    this.#clock = clock;
    this.#emit = emit;
  }

  /** The first reply to carry a suggestion is the one that its outcome belongs to. */
  attribute(suggestion: Suggestion, origin: Origin): void {
    suggestion.origin ??= origin;
    this.#recount(suggestion);
  }

  /** A later report replaces an earlier one. */
  report(suggestion: Suggestion, outcome: Feedback["outcome"]): void {
    suggestion.visible = true;
    if (outcome !== "shown") suggestion.explicit = outcome;
    this.#recount(suggestion);
  }

  keepOpen(suggestion: Suggestion, nowMs: number): void {
    suggestion.activeMs = nowMs;
    this.#open.delete(suggestion);
    this.#open.add(suggestion);
    this.#sweepLater();
  }

  /** The first inference stands. */
  infer(suggestion: Suggestion, inferred: NonNullable<Suggestion["inferred"]>): void {
    this.#open.delete(suggestion);
    suggestion.inferred ??= suggestion.visible ? inferred : "unseen";
    this.#recount(suggestion);
  }

  closeSilent(nowMs: number): void {
    for (const suggestion of this.#open) {
      if (nowMs - suggestion.activeMs < silenceMs && this.#open.size <= mostOpen) return;
      this.infer(suggestion, "unknown");
    }
  }

  /** No request will come to settle those that are open. */
  closeAll(): void {
    this.closeSilent(Number.POSITIVE_INFINITY);
    this.#cancelSweep?.();
    this.#cancelSweep = undefined;
  }

  counts(): OutcomeCounts {
    this.closeSilent(this.#clock.now());
    return this.#counts;
  }

  #sweepLater(): void {
    if (this.#cancelSweep) return;
    const [oldest] = this.#open;
    if (!oldest) return;
    const dueMs = Math.max(leastSweepMs, oldest.activeMs + silenceMs - this.#clock.now());
    this.#cancelSweep = this.#clock.after(dueMs, async () => {
      this.#cancelSweep = undefined;
      this.closeSilent(this.#clock.now());
      this.#sweepLater();
    });
  }

  #recount(suggestion: Suggestion): void {
    const { origin, counted: replaces } = suggestion;
    const outcome = nameOf(suggestion);
    if (!origin || !outcome || outcome === replaces) return;
    if (replaces) this.#add(replaces, -1);
    this.#add(outcome, 1);
    suggestion.counted = outcome;
    const id = `${origin.completion}/${++suggestion.changes}`;
    this.#emit({ kind: "outcome", id, ...origin, outcome, ...(replaces && { replaces }) });
  }

  #add(name: OutcomeName, step: 1 | -1): void {
    const [kind, outcome] = name.split("-") as ["explicit" | "inferred", Outcome] | ["unknown"];
    if (kind === "unknown") this.#counts.unknown += step;
    else this.#counts[kind][outcome] += step;
  }
}
