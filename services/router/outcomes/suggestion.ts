import type { OutcomeName, UsageEvent } from "#proto/usage";

export type Outcome = "accepted" | "partial" | "rejected";

/** Whose suggestion it is, as its events say. */
export type Origin = Omit<Extract<UsageEvent, { kind: "outcome" }>, "kind" | "id" | "outcome" | "replaces">;

/** About how long a developer needs to notice a suggestion. */
export const noticeMs = 250;
/** After this long with no request in its document, nothing more is inferred about a suggestion. */
export const silenceMs = 60_000;
/** Tabby's agent hides shorter ones. */
const leastShownChars = 4;

/**
 * What is known of one suggestion, however many replies carried it. It holds no text, so the tally can
 * remember it after its document has gone.
 */
export class Suggestion {
  readonly sentMs: number;
  /** When a request last repeated or followed it. */
  activeMs: number;
  /** Long enough for every client to show, or reported as shown. */
  visible: boolean;
  explicit?: Outcome;
  inferred?: Outcome | "unknown" | "unseen";
  origin?: Origin;
  /** What it counts as now, and how often that has changed. */
  counted?: OutcomeName;
  changes = 0;

  constructor(text: string, sentMs: number) {
    this.sentMs = sentMs;
    this.activeMs = sentMs;
    this.visible = text.trim().length >= leastShownChars;
  }

  seenBy(nowMs: number): boolean {
    return this.visible && nowMs - this.sentMs >= noticeMs;
  }

  /** Taking a part of it does not refuse the rest. Typing against the rest does. */
  get refused(): boolean {
    if (this.explicit === "accepted") return false;
    return this.explicit === "rejected" || this.inferred === "rejected" || this.inferred === "partial";
  }
}
