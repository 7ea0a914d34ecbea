import type { Clock } from "#proto/clock";
import type { Spending } from "#proto/directory";
import type { TandemError } from "#proto/errors";
import { compileExclusions, type ExclusionRules, type IsExcluded } from "#proto/exclusions/exclusions";
import { defaultPolicy, type TenantPolicy } from "#proto/policy";
import type { Routing } from "#proto/routing";
import type { UsageEvent } from "#proto/usage";
import { Cascade } from "../cascade/cascade.ts";
import { Tally } from "../outcomes/tally.ts";
import { Budget } from "./budget.ts";
import type { Limiter } from "./limiter.ts";
import { Running } from "./running.ts";

export type TenancyParts = {
  routing: Routing;
  clock: Clock;
  limiter: Limiter;
  recorded: () => Spending | "unread" | undefined;
  emit: (event: UsageEvent) => void;
};

const rulesOf = ({ excludedPaths, excludedLanguages }: TenantPolicy): ExclusionRules => ({
  excludedPaths,
  excludedLanguages,
});

/** One tenant's terms, and its standing against them. It holds no source text. */
export class Tenancy {
  readonly limiter: Limiter;
  readonly budget: Budget;
  readonly cascade: Cascade;
  readonly tally: Tally;
  readonly running = new Running();
  policy = defaultPolicy;
  exclusions = rulesOf(defaultPolicy);
  isExcluded: IsExcluded = () => false;
  /** What its running requests end in, once it is suspended or deleted. */
  refusal: TandemError | undefined;

  constructor({ routing, clock, limiter, recorded, emit }: TenancyParts) {
    this.limiter = limiter;
    this.budget = new Budget(recorded);
    this.cascade = new Cascade(routing, () => this.budget.isSpent());
    this.tally = new Tally(clock, emit);
  }

  /** True if text that was taken in under the old policy may be barred by the new one. */
  adopt(policy: TenantPolicy, serverDial: number): boolean {
    const exclusions = rulesOf(policy);
    const changed = JSON.stringify(exclusions) !== JSON.stringify(this.exclusions);
    const barsMore = changed || (policy.requirePath && !this.policy.requirePath);
    if (changed) this.isExcluded = compileExclusions(exclusions);
    this.policy = policy;
    this.exclusions = exclusions;
    this.budget.limit = policy.largeBudget;
    this.turnDial(serverDial);
    return barsMore;
  }

  turnDial(serverDial: number): void {
    const { min, max } = this.policy.dial;
    this.cascade.dial.share = Math.min(max, Math.max(min, serverDial));
  }
}
