import type { Clock } from "#proto/clock";
import { LimitError } from "#proto/errors";
import type { TenantPolicy } from "#proto/policy";

export type Limits = Pick<TenantPolicy, "requestsPerMinute" | "concurrency">;

/** One tenant's count against its limits. It answers from memory, so that no request waits for it. */
export interface Limiter {
  /**
   * Throws `LimitError`, having taken nothing, or returns the function to call when the request has ended.
   * Requests with the same `seat` count as one under way, and a request with none is over at once.
   */
  admit(limits: Limits, seat: string | undefined): () => void;
}

const minuteMs = 60_000;

/** Counts what this process has admitted. */
export class LocalLimiter implements Limiter {
  readonly #clock: Clock;
  readonly #seats = new Map<string, number>();
  /** The bucket holds a minute's requests. This is how many are missing, which stays true when the limit changes. */
  #taken = 0;
  #takenAtMs = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  admit({ requestsPerMinute, concurrency }: Limits, seat: string | undefined): () => void {
    if (requestsPerMinute !== null) this.#checkRate(requestsPerMinute);
    if (
      seat !== undefined &&
      concurrency !== null &&
      this.#seats.size >= concurrency &&
      !this.#seats.has(seat)
    )
      throw new LimitError(`Your tenant is at its limit of requests under way at once, ${concurrency}.`, 1);
    if (requestsPerMinute !== null) this.#taken++;
    if (seat === undefined) return () => {};
    this.#seats.set(seat, (this.#seats.get(seat) ?? 0) + 1);
    return () => {
      const left = (this.#seats.get(seat) ?? 0) - 1;
      if (left > 0) this.#seats.set(seat, left);
      else this.#seats.delete(seat);
    };
  }

  #checkRate(perMinute: number): void {
    const nowMs = this.#clock.now();
    const refilled = ((nowMs - this.#takenAtMs) * perMinute) / minuteMs;
    this.#taken = Math.max(0, Math.min(perMinute, this.#taken) - refilled);
    this.#takenAtMs = nowMs;
    // Rounded, so that the sum of many refills cannot fall just short of a whole request.
    const waitMs = Math.round(((this.#taken + 1 - perMinute) * minuteMs) / perMinute);
    if (waitMs <= 0) return;
    const message = `Your tenant is at its limit of requests a minute, ${perMinute}.`;
    throw new LimitError(message, Math.ceil(waitMs / 1000));
  }
}
