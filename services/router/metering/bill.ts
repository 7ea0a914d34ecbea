import type { Clock } from "#proto/clock";
import type { CompletionReply } from "#proto/completion";
import { findLanguage } from "#proto/languages/language";
import type { RouterRequest } from "#proto/router";
import type { UsageEvent } from "#proto/usage";
import { currentRequestId } from "../telemetry/scope.ts";
import { Stopwatch } from "./stopwatch.ts";
import { Tab } from "./tab.ts";

/** Its clients show a pop-up on any error, so it answers a request over a limit with an empty 200. */
const answersRefusals = "infill";

/** The one event of one request. */
export class Bill {
  readonly tab: Tab;
  readonly stopwatch: Stopwatch;
  readonly arrivedMs: number;
  readonly #dialect: string;
  readonly #warmUp: boolean;
  readonly #clock: Clock;
  readonly #emit: (event: UsageEvent) => void;

  /** `spentMs` has passed since the request reached its first router. */
  constructor(request: RouterRequest, clock: Clock, emit: (event: UsageEvent) => void, spentMs = 0) {
    const { tenant, user } = request.caller;
    this.tab = new Tab({ tenant, user, language: findLanguage(request.language, request.path).id }, emit);
    this.stopwatch = new Stopwatch(clock);
    this.arrivedMs = this.stopwatch.startMs - spentMs;
    this.#dialect = request.dialect ?? "tandem";
    this.#warmUp = request.warmUp === true;
    this.#clock = clock;
    this.#emit = emit;
  }

  /**
   * `abandoned`: the generation that it began had nobody left to take it. While another request shares that
   * generation, the work is of use even if this one's client has gone.
   */
  settle(
    { id, source, reason, sharedCalls }: Pick<CompletionReply, "id" | "source" | "reason" | "sharedCalls">,
    { answered, abandoned }: { answered: boolean; abandoned: boolean },
  ): void {
    const nowMs = this.#clock.now();
    const breakdown = this.stopwatch.stop(nowMs, sharedCalls !== undefined);
    if (this.#warmUp) {
      this.tab.closeAsWarmUp();
      return;
    }
    const work = this.tab.close();
    this.#emit({
      kind: "completion",
      id,
      atMs: Date.now(),
      ...this.tab.payer,
      dialect: this.#dialect,
      source,
      reason,
      latencyMs: nowMs - this.arrivedMs,
      answered,
      cancelled: reason === "superseded" || (work.small || work.large ? abandoned : !answered),
      ...work,
      breakdown,
    });
  }

  settleAsLimited(): void {
    if (this.#dialect === answersRefusals) this.#settleWithNoReply("rate-limited", true);
  }

  /** For a request that was admitted and then ended in an error. */
  settleAsFailed(reason: string): void {
    this.#settleWithNoReply(reason, false);
  }

  #settleWithNoReply(reason: string, answered: boolean): void {
    this.settle({ id: currentRequestId(), source: "none", reason }, { answered, abandoned: true });
  }
}
