import { memoryMs, type RecentUse } from "./recent-use.ts";

/** Who wants the engine, and whether anyone waits for the result. */
export type Claim = { tenant: string; warmUp: boolean };

/** Standings this close are level, so that tenants under the same load share passes and do not take turns. */
const levelMs = 50;
/** A warm-up goes after every request but those of a tenant far over its share. */
const warmUpHandicapMs = memoryMs / 2;

/** The order of tenants at one moment. All that have kept within an equal share of the engine are level. */
export class Standings {
  readonly #use: RecentUse;
  readonly #nowMs: number;
  readonly #active: string[];

  constructor(use: RecentUse, nowMs: number) {
    this.#use = use;
    this.#nowMs = nowMs;
    this.#active = use.activeKeys(nowMs);
  }

  usedMs(tenant: string): number {
    return this.#use.of(tenant, this.#nowMs);
  }

  /** How far the tenant is over its share. The lowest goes first. */
  of({ tenant, warmUp }: Claim): number {
    const shareMs = memoryMs / Math.max(1, this.#active.length);
    return Math.max(0, this.usedMs(tenant) - shareMs) + (warmUp ? warmUpHandicapMs : 0);
  }

  outranks(claim: Claim, other: Claim, byMs = levelMs): boolean {
    return this.of(claim) + byMs < this.of(other);
  }

  /** A tenant that has used less may ask again at any moment. */
  expectsLighterThan(tenant: string): boolean {
    const usedMs = this.usedMs(tenant);
    return this.#active.some((other) => this.usedMs(other) < usedMs);
  }
}
