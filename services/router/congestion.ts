import type { Clock } from "#proto/clock";

/** With fewer requests than this, a late timer is a hiccup or a busy neighbour, and refusing would cure neither. */
export const leastCrowd = 24;
const tickMs = 5;
const mostLagMs = 12;

/**
 * Tells when the router itself has more work than CPU. Node takes one new connection for each turn of its event loop,
 * so without this the turns grow long and clients wait where no deadline can see them.
 */
export class Congestion {
  readonly #clock: Clock;
  readonly #byTenant = new Map<string, number>();
  #total = 0;
  #lagMs = 0;
  #dueMs: number | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** A tenant with less than an equal share of the requests under way is never refused. */
  refuses(tenant: string): boolean {
    if (this.#total < leastCrowd || (this.#byTenant.get(tenant) ?? 0) < this.#total / this.#byTenant.size)
      return false;
    return Math.max(this.#lagMs, this.#clock.now() - (this.#dueMs ?? Number.POSITIVE_INFINITY)) > mostLagMs;
  }

  /** Counts a request until the returned function is called. */
  enter(tenant: string): () => void {
    this.#add(tenant, 1);
    if (this.#dueMs === undefined) this.#watch();
    return () => this.#add(tenant, -1);
  }

  #add(tenant: string, step: 1 | -1): void {
    const count = (this.#byTenant.get(tenant) ?? 0) + step;
    if (count > 0) this.#byTenant.set(tenant, count);
    else this.#byTenant.delete(tenant);
    this.#total += step;
  }

  /** Times the event loop for as long as there is a crowd. */
  #watch(): void {
    const dueMs = this.#clock.now() + tickMs;
    this.#dueMs = this.#total < leastCrowd ? undefined : dueMs;
    if (this.#dueMs === undefined) return;
    this.#clock.after(tickMs, async () => {
      this.#lagMs = this.#total < leastCrowd ? 0 : this.#clock.now() - dueMs;
      this.#watch();
    });
  }
}
