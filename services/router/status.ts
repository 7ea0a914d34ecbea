import { type Caller, localCaller } from "#proto/caller";
import type { TierStatus } from "#proto/pool";
import { readableIndex } from "#proto/readable-index";
import { type Indexes, RepositoryStatus } from "#proto/repositories";
import type { Status } from "#proto/router";
import type { RoutingStatus } from "#proto/routing";
import type { Tiers } from "./cascade/cascade.ts";
import { noOutcomes } from "./outcomes/tally.ts";
import type { Tenancy } from "./tenancy/tenancy.ts";

export const withoutPid = ({ pid: _, ...tier }: TierStatus): TierStatus => tier;

function addTo<Name extends string>(sums: Record<Name, number>, counts: Record<Name, number>): void {
  for (const name in sums) sums[name] += counts[name];
}

/** The counts of `tenancies` together, under the policy and the dial of `setting`. */
export function sumTenancies(
  tenancies: Tenancy[],
  setting: RoutingStatus,
  tiers: Tiers,
): Pick<Status, "routing" | "outcomes"> {
  const routing = { ...setting, requests: 0, largeCalls: { wanted: 0, made: 0, shed: 0, warmUps: 0 } };
  const outcomes = noOutcomes();
  for (const { cascade, tally } of tenancies) {
    const { requests, largeCalls } = cascade.status(tiers);
    const { explicit, inferred, unknown } = tally.counts();
    routing.requests += requests;
    addTo(routing.largeCalls, largeCalls);
    addTo(outcomes.explicit, explicit);
    addTo(outcomes.inferred, inferred);
    outcomes.unknown += unknown;
  }
  return { routing, outcomes };
}

/** Parsing leaves out where each one is kept. Health checks read the status, and must outlive a broken index. */
export async function listRepositories(
  indexes: Indexes | undefined,
  caller: Caller = localCaller,
): Promise<RepositoryStatus[] | undefined> {
  try {
    const repositories = indexes ? await readableIndex(indexes, caller).repositories() : [];
    return repositories.map((repository) => RepositoryStatus.parse(repository));
  } catch {
    return undefined;
  }
}
