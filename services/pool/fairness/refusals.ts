import type { Holder } from "./holder.ts";
import { RecentUse } from "./recent-use.ts";
import type { Standings } from "./standings.ts";

/** In the last three seconds or so: more than anyone's typing gives. */
const promptRefusals = 20;
const delayMs = { forEachMore: 100, longest: 2000 };

/**
 * Paces refusals. A client that asks again as soon as it is refused would otherwise keep the server busy
 * refusing it, on the cores that the engine needs.
 */
export class Refusals {
  readonly #counts: RecentUse;

  constructor(now: () => number) {
    this.#counts = new RecentUse(now);
  }

  /** Counts a refusal, and returns how long to hold it back. */
  delayMs({ tenant, developer }: Holder, standings: Standings): number {
    this.#counts.add(developer, 1);
    if (standings.expectsLighterThan(tenant)) return delayMs.longest;
    const pacedMs = delayMs.forEachMore * (this.#counts.of(developer) - promptRefusals);
    return Math.max(0, Math.min(pacedMs, delayMs.longest));
  }
}
