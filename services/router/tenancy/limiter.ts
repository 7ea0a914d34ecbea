import type { Clock } from "#proto/clock";
import { LimitError } from "#proto/errors";
import type { TenantReport } from "#proto/limiting";
import type { TenantPolicy } from "#proto/policy";

export type Limits = Pick<TenantPolicy, "requestsPerMinute" | "concurrency">;

const minuteMs = 60_000;
/** Another router's seats are free once it has said nothing for this long. */
export const seatLeaseMs = 2000;

/** One tenant's count against its limits, on all routers. It answers from memory, so that no request waits for it. */
export class Limiter {
  readonly #clock: Clock;
  readonly #onChange: (admitted: 0 | 1) => void;
  readonly #seats = new Map<string, number>();
  readonly #elsewhere = new Map<string, { seats: number; heardMs: number }>();
  #limits: Limits = { requestsPerMinute: null, concurrency: null };
  /**
   * The bucket holds a minute's requests. This is how many are missing, which stays true when the limit changes.
   * Routers that drew the last ones at once leave it in debt, and refills pay that first.
   */
  #taken = 0;
  #takenAtMs = 0;

  /** `onChange` is told when the other routers have something to learn. */
  constructor(clock: Clock, onChange: (admitted: 0 | 1) => void = () => {}) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  set limits(limits: Limits) {
    const { requestsPerMinute } = limits;
    if (requestsPerMinute !== null && requestsPerMinute !== this.#limits.requestsPerMinute)
      this.#taken = Math.min(requestsPerMinute, this.taken);
    this.#limits = limits;
  }

  /** This router's own, when they are limited. */
  get seats(): number {
    return this.#limits.concurrency === null ? 0 : this.#seats.size;
  }

  get taken(): number {
    const nowMs = this.#clock.now();
    const refilled = ((nowMs - this.#takenAtMs) * (this.#limits.requestsPerMinute ?? 0)) / minuteMs;
    this.#takenAtMs = nowMs;
    this.#taken = Math.max(0, this.#taken - refilled);
    return this.#taken;
  }

  /**
   * Throws `LimitError`, having taken nothing, or returns the function to call when the request has ended.
   * Requests with the same `seat` count as one under way, and a request with none is over at once.
   */
  admit(seat: string | undefined): () => void {
    const { requestsPerMinute, concurrency } = this.#limits;
    if (requestsPerMinute !== null) this.#checkRate(requestsPerMinute);
    if (
      seat !== undefined &&
      concurrency !== null &&
      !this.#seats.has(seat) &&
      this.#allSeats() >= concurrency
    )
      throw new LimitError(`Your tenant is at its limit of requests under way at once, ${concurrency}.`, 1);
    if (requestsPerMinute !== null) {
      this.#taken++;
      this.#onChange(1);
    }
    if (seat === undefined) return () => {};
    this.#seat(seat, 1);
    return () => this.#seat(seat, -1);
  }

  hear(router: string, { admitted, seats }: Pick<TenantReport, "admitted" | "seats">): void {
    this.#elsewhere.set(router, { seats, heardMs: this.#clock.now() });
    // A router that was stalled hears much at once. No more than a bucket for each router can truly be owed.
    const most = (this.#limits.requestsPerMinute ?? 0) * (this.#liveRouters().length + 1);
    const { taken } = this;
    this.#taken = Math.max(taken, Math.min(most, taken + admitted));
  }

  adopt(taken: number): void {
    this.#taken = Math.max(this.taken, taken);
  }

  #seat(seat: string, step: 1 | -1): void {
    const before = this.seats;
    const count = (this.#seats.get(seat) ?? 0) + step;
    if (count > 0) this.#seats.set(seat, count);
    else this.#seats.delete(seat);
    if (this.seats !== before) this.#onChange(0);
  }

  #liveRouters(): { seats: number }[] {
    const nowMs = this.#clock.now();
    for (const [router, { heardMs }] of this.#elsewhere)
      if (nowMs - heardMs >= seatLeaseMs) this.#elsewhere.delete(router);
    return [...this.#elsewhere.values()];
  }

  #allSeats(): number {
    return this.#liveRouters().reduce((sum, { seats }) => sum + seats, this.#seats.size);
  }

  #checkRate(perMinute: number): void {
    // Rounded, so that the sum of many refills cannot fall just short of a whole request.
    const waitMs = Math.round(((this.taken + 1 - perMinute) * minuteMs) / perMinute);
    if (waitMs <= 0) return;
    const message = `Your tenant is at its limit of requests a minute, ${perMinute}.`;
    throw new LimitError(message, Math.ceil(waitMs / 1000));
  }
}
