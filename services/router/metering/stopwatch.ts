import type { Assembler } from "#proto/assembler";
import { type Breakdown, roundMs, type TimedCall } from "#proto/breakdown";
import type { Clock } from "#proto/clock";
import type { Call, Tier } from "#proto/completion";
import type { GenerateResult } from "#proto/pool";
import { currentTrace, outsideRequest } from "../telemetry/scope.ts";

type Kind = "assemble" | "refine" | Tier;
type Lap = { kind: Kind; startMs: number; endMs?: number; finish: string; call?: Call };

/** Times what one request waits for. A service that never answers is charged until the request ends. */
export class Stopwatch {
  readonly #clock: Clock;
  readonly startMs: number;
  readonly #trace = currentTrace();
  #laps: Lap[] | undefined = [];

  constructor(clock: Clock) {
    this.#clock = clock;
    this.startMs = clock.now();
  }

  /** Runs work that the request does not wait for, and that may come long after it. */
  aside<T>(work: () => T): T {
    return this.#laps ? work() : outsideRequest(work);
  }

  timeSearches(assembler: Assembler): Assembler {
    return {
      assemble: (request, signal) => this.#time("assemble", () => assembler.assemble(request, signal)),
      refine: (request, signal) => this.#time("refine", () => assembler.refine(request, signal)),
    };
  }

  timeCall(tier: Tier, generate: () => Promise<GenerateResult>): Promise<GenerateResult> {
    return this.#time(tier, generate, (result) =>
      result.kind === "refused" ? { finish: result.reason } : { finish: result.finish, call: result.call },
    );
  }

  stop(nowMs: number, shared: boolean): Breakdown {
    const laps = this.#laps ?? [];
    this.#laps = undefined;
    const spent = { assemble: 0, refine: 0 };
    const calls: TimedCall[] = [];
    for (const { kind, startMs, endMs = nowMs, finish, call } of laps) {
      if (kind === "assemble" || kind === "refine") spent[kind] += endMs - startMs;
      else calls.push({ tier: kind, finish, ms: roundMs(endMs - startMs), ...figuresOf(call) });
    }
    return {
      ...this.#trace,
      routerMs: roundMs(nowMs - this.startMs),
      contextMs: roundMs(spent.assemble),
      secondSearchMs: roundMs(spent.refine),
      shared,
      calls,
    };
  }

  async #time<T>(kind: Kind, work: () => Promise<T>, read?: (result: T) => Partial<Lap>): Promise<T> {
    if (!this.#laps) return outsideRequest(work);
    const lap: Lap = { kind, startMs: this.#clock.now(), finish: "unanswered" };
    this.#laps.push(lap);
    try {
      const result = await work();
      Object.assign(lap, read?.(result));
      return result;
    } catch (error) {
      lap.finish = "failed";
      throw error;
    } finally {
      lap.endMs = this.#clock.now();
    }
  }
}

const figuresOf = (call: Partial<Call> = {}): Omit<TimedCall, "tier" | "finish" | "ms"> => ({
  queueMs: roundMs(call.queueMs ?? 0),
  prefillMs: roundMs(call.prefillMs ?? 0),
  decodeMs: roundMs(call.decodeMs ?? 0),
  promptTokens: call.promptTokens ?? 0,
  cachedTokens: call.cachedTokens ?? 0,
  outputTokens: call.outputTokens ?? 0,
  draftTokens: call.draftTokens ?? 0,
  acceptedDraftTokens: call.acceptedDraftTokens ?? 0,
});
