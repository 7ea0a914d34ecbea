import type { Clock } from "#proto/clock";
import type { Trouble } from "./trouble.ts";

export type Voice = {
  /** Interrupts the developer. */
  show(message: string): void;
  /** Goes to the editor's log of this server. */
  log(message: string): void;
};

const firstPauseMs = 250;
const longestPauseMs = 5_000;
/** A limit comes and goes with the typing, so a trouble is news only once it has stayed away this long. */
const quietMs = 600_000;

/** Decides when a server in trouble is asked again, and when the developer hears of it. */
export class Health {
  readonly #voice: Voice;
  readonly #clock: Clock;
  /** When each kind that the developer knows of was last got over. Undefined while it lasts. */
  readonly #endedAtMs = new Map<Trouble["kind"], number | undefined>();
  #failures = 0;
  #pausedUntilMs = 0;
  #forbiddenUntilMs = 0;

  constructor(voice: Voice, clock: Clock) {
    this.#voice = voice;
    this.#clock = clock;
  }

  /** A manual request skips our own pause, but not the server's Retry-After. */
  mayAsk(manual: boolean): boolean {
    const nowMs = this.#clock.now();
    return nowMs >= this.#forbiddenUntilMs && (manual || nowMs >= this.#pausedUntilMs);
  }

  failed({ kind, message, retryAfterMs }: Trouble): void {
    const nowMs = this.#clock.now();
    const known = this.#endedAtMs.has(kind) && nowMs - (this.#endedAtMs.get(kind) ?? nowMs) < quietMs;
    if (!known) this.#voice.show(message);
    this.#endedAtMs.set(kind, undefined);
    // A refusal is about one request, and says nothing of the next.
    if (kind === "refused") return;
    const pauseMs = Math.min(firstPauseMs * 2 ** this.#failures++, longestPauseMs);
    if (retryAfterMs === undefined) this.#pausedUntilMs = nowMs + pauseMs;
    else this.#forbiddenUntilMs = Math.max(this.#forbiddenUntilMs, nowMs + retryAfterMs);
  }

  succeeded(): void {
    if (this.#failures > 0) this.#voice.log("Tandem is answering again.");
    for (const [kind, endedAtMs] of this.#endedAtMs)
      this.#endedAtMs.set(kind, endedAtMs ?? this.#clock.now());
    this.#failures = 0;
    this.#pausedUntilMs = 0;
  }
}
