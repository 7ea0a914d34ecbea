import type { TierStatus } from "#proto/pool";
import type { Routing, RoutingStatus, RoutingTable } from "#proto/routing";
import { measure } from "../telemetry/measure.ts";
import { type Cause, Dial } from "./dial.ts";
import { confidencePolicy } from "./policies/confidence.ts";
import { fittedPolicy } from "./policies/fitted.ts";
import type { Policy } from "./policies/policy.ts";
import { unfittedPolicy } from "./policies/unfitted.ts";
import { findShippedTable, type ModelNames } from "./tables/shipped.ts";

export type Tiers = Record<"small" | "large", TierStatus>;

/** What one tenant's requests share: the policy, the dial, and the account of large calls. */
export class Cascade {
  readonly routing: Routing;
  readonly dial: Dial;
  readonly isOverBudget: () => boolean;
  readonly #calls = { wanted: 0, made: 0, shed: 0, warmUps: 0 };
  #requests = 0;
  /** Kept while a tier restarts. */
  readonly #models: ModelNames = {};

  constructor(routing: Routing, isOverBudget = () => false) {
    this.isOverBudget = isOverBudget;
    this.routing = routing;
    this.dial = new Dial(routing.dial, isOverBudget);
  }

  policyFor(tiers: Tiers): Policy {
    const table = this.#tableFor(tiers);
    if (this.routing.policy === "confidence") return confidencePolicy;
    return table ? fittedPolicy(table) : unfittedPolicy;
  }

  countRequest(): void {
    this.#requests++;
    measure("tandem_routed_requests_total", 1);
    this.dial.earn();
  }

  countCall(cause: Cause): void {
    this.#calls.made++;
    this.#calls[cause === "warm-up" ? "warmUps" : "wanted"]++;
    this.dial.spend(cause);
  }

  countShed(): void {
    this.#calls.wanted++;
    this.#calls.shed++;
  }

  status(tiers: Tiers): RoutingStatus {
    const { policy } = this.routing;
    const fitted = policy === "gain" && this.#tableFor(tiers) !== undefined;
    return {
      policy,
      fitted,
      dial: this.dial.share,
      requests: this.#requests,
      largeCalls: { ...this.#calls },
    };
  }

  /** A table that the operator named is trusted, since a model may go by another name where it is served. */
  #tableFor(tiers: Tiers): RoutingTable | undefined {
    const models = this.#models;
    models.small = tiers.small.model?.name ?? models.small;
    models.large = tiers.large.model?.name ?? models.large;
    return this.routing.table ?? findShippedTable(models);
  }
}
