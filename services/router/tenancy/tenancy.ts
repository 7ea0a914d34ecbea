import type { Clock } from "#proto/clock";
import type { Spending } from "#proto/directory";
import type { TandemError } from "#proto/errors";
import { compileExclusions, type ExclusionRules, type IsExcluded } from "#proto/exclusions/exclusions";
import type { Standing, TenantReport } from "#proto/limiting";
import { defaultPolicy, type TenantPolicy } from "#proto/policy";
import type { Routing } from "#proto/routing";
import type { UsageEvent } from "#proto/usage";
import { Cascade } from "../cascade/cascade.ts";
import { Tally } from "../outcomes/tally.ts";
import { Budget } from "./budget.ts";
import { Limiter } from "./limiter.ts";
import { Running } from "./running.ts";
import type { Change } from "./sharing.ts";

export type TenancyParts = {
  routing: Routing;
  clock: Clock;
  /** `urgent` when a limit depends on the other routers' knowing. */
  share: (change: Change, urgent: boolean) => void;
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

  constructor({ routing, clock, share, recorded, emit }: TenancyParts) {
    this.limiter = new Limiter(clock, (admitted) => share({ admitted }, true));
    this.budget = new Budget(recorded, (amounts) => share(amounts, this.budget.limit !== null));
    this.cascade = new Cascade(routing, () => this.budget.isSpent());
    this.cascade.dial.onStep = (step) => share({ step }, false);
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
    this.limiter.limits = policy;
    this.budget.limit = policy.largeBudget;
    this.turnDial(serverDial);
    return barsMore;
  }

  turnDial(serverDial: number): void {
    const { min, max } = this.policy.dial;
    this.cascade.dial.share = Math.min(max, Math.max(min, serverDial));
  }

  /** Counts what another router has done as if it had been done here. */
  hear(router: string, report: TenantReport): void {
    this.limiter.hear(router, report);
    this.budget.replay(report);
    for (const step of report.dial) this.cascade.dial.replay(step);
  }

  standing(): Standing {
    return { taken: this.limiter.taken, budget: this.budget.state(), dial: this.cascade.dial.state() };
  }

  adoptStanding({ taken, budget, dial }: Standing): void {
    this.limiter.adopt(taken);
    this.budget.adopt(budget);
    this.cascade.dial.adopt(dial);
  }
}
