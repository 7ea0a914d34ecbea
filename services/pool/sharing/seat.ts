import type { Tier } from "#proto/completion";
import type { CpuClock } from "../machine/cpu-clock.ts";
import type { Cores } from "./cores.ts";
import { type Rank, ranks, signOfLifeMs, type ToArbiter, type ToSeat } from "./messages.ts";

/** A request that has waited this long gets the cores for a slice, whoever else wants them. */
const patienceMs = 600;
const sliceMs = 200;
/** A pass is sized to take a fraction of a second. One that takes this long no longer holds the other tier up. */
const hungPassMs = 5000;

/** One process's side of taking turns. It gives way only between passes, and the small tier only when asked. */
export class Seat implements Cores {
  /** CPU time that went to the other tier, as of the start of this turn. */
  othersCpuMs = 0;
  readonly #tier: Tier;
  readonly #send: (message: ToArbiter) => void;
  readonly #clock: Pick<CpuClock, "wallMs" | "ownMs">;
  #holding = false;
  #passStartMs: number | undefined;
  #sliceEndMs = 0;
  #asked: { rank: Rank; sinceMs: number; resolve(): void } | undefined;
  #rival: { rank: Rank; sinceMs: number } | undefined;
  #signs: NodeJS.Timeout | undefined;

  constructor(tier: Tier, send: (message: ToArbiter) => void, clock: Pick<CpuClock, "wallMs" | "ownMs">) {
    this.#tier = tier;
    this.#send = send;
    this.#clock = clock;
  }

  take(warmUp: boolean): Promise<void> | undefined {
    const rank = ranks[warmUp ? (`${this.#tier}WarmUp` as const) : this.#tier];
    const nowMs = this.#clock.wallMs();
    if (this.#holding && !this.#mustGiveWay(rank, nowMs)) {
      this.#passStartMs = nowMs;
      return undefined;
    }
    if (this.#holding) this.#giveWay();
    return new Promise((resolve) => {
      this.#asked = { rank, sinceMs: nowMs, resolve };
      this.#send({ kind: "want-turn", rank });
    });
  }

  hurry(): void {
    const rank = ranks[this.#tier];
    if (!this.#asked || this.#asked.rank === rank) return;
    this.#asked = { ...this.#asked, rank, sinceMs: this.#clock.wallMs() };
    this.#send({ kind: "want-turn", rank });
  }

  rest(): void {
    this.#passStartMs = undefined;
    // The next to want the cores is nearly always the small tier, which should not depend on this process then.
    if (this.#rival || (this.#holding && this.#tier === "large")) this.#giveWay();
  }

  receive(message: ToSeat): void {
    const nowMs = this.#clock.wallMs();
    if (message.kind === "turn-lost") this.#forgetTurn();
    else if (message.kind === "turn-wanted") this.#noteRival(message.rank, nowMs);
    else if (this.#asked) {
      const { rank, sinceMs, resolve } = this.#asked;
      this.#asked = undefined;
      this.#holding = true;
      this.#passStartMs = nowMs;
      this.#sliceEndMs = rank <= ranks.large && nowMs - sinceMs >= patienceMs ? nowMs + sliceMs : 0;
      this.othersCpuMs = message.othersCpuMs;
      resolve();
    } else {
      // It answers a `hurry` that crossed an earlier turn. The arbiter takes no request from a holder.
      this.#giveWay();
    }
  }

  #noteRival(rank: Rank, nowMs: number): void {
    if (!this.#holding) return;
    this.#rival = { rank, sinceMs: nowMs };
    if (this.#passStartMs === undefined) this.#giveWay();
    else {
      this.#signs ??= setInterval(() => {
        if (this.#clock.wallMs() - (this.#passStartMs ?? 0) < hungPassMs) this.#send({ kind: "keep-turn" });
      }, signOfLifeMs.every);
    }
  }

  #mustGiveWay(rank: Rank, nowMs: number): boolean {
    const rival = this.#rival;
    if (!rival || nowMs < this.#sliceEndMs) return false;
    return rival.rank < rank || (rival.rank <= ranks.large && nowMs - rival.sinceMs >= patienceMs);
  }

  #giveWay(): void {
    this.#forgetTurn();
    this.#send({ kind: "end-turn", cpuMs: this.#clock.ownMs() });
  }

  #forgetTurn(): void {
    this.#holding = false;
    this.#rival = undefined;
    clearInterval(this.#signs);
    this.#signs = undefined;
  }
}
