import type { Spending } from "#proto/directory";
import type { TenantPolicy } from "#proto/policy";

type Amounts = Pick<Spending, "calls" | "tokens">;
type Period = NonNullable<TenantPolicy["largeBudget"]>["period"];

function startOf(period: Period, nowMs: number): number {
  const now = new Date(nowMs);
  return Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), period === "day" ? now.getUTCDate() : 1);
}

/**
 * What a tenant has used of the large tier. The ledger's figure lags behind this router's own calls, and this
 * router knows nothing of those before it started, so the larger of the two counts.
 */
export class Budget {
  limit: TenantPolicy["largeBudget"] = null;
  readonly #recorded: () => Spending | "unread" | undefined;
  /** Both are kept, because a budget may be set or changed at any time. */
  readonly #used: Partial<Record<Period, Amounts & { sinceMs: number }>> = {};

  constructor(recorded: () => Spending | "unread" | undefined) {
    this.#recorded = recorded;
  }

  /** True as well until the ledger has first answered: a restart must not hand out the budget again. */
  isSpent(): boolean {
    if (!this.limit) return false;
    const { amount, unit, period } = this.limit;
    return this.#recorded() === "unread" || this.#usedIn(period)[unit] >= amount;
  }

  charge({ calls, tokens }: Amounts): void {
    for (const used of [this.#usedIn("day"), this.#usedIn("month")]) {
      used.calls = Math.max(0, used.calls + calls);
      used.tokens += tokens;
    }
  }

  #usedIn(period: Period): Amounts {
    const sinceMs = startOf(period, Date.now());
    const kept = this.#used[period];
    const used = kept?.sinceMs === sinceMs ? kept : { sinceMs, calls: 0, tokens: 0 };
    this.#used[period] = used;
    const recorded = this.#recorded();
    if (typeof recorded === "object" && recorded.sinceMs === sinceMs) {
      used.calls = Math.max(used.calls, recorded.calls);
      used.tokens = Math.max(used.tokens, recorded.tokens);
    }
    return used;
  }
}
