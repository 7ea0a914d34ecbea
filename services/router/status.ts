import { type Caller, localCaller } from "#proto/caller";
import type { OutcomeCounts } from "#proto/feedback";
import type { TierStatus } from "#proto/pool";
import { readableIndex } from "#proto/readable-index";
import { type Indexes, RepositoryStatus } from "#proto/repositories";
import type { RoutingStatus } from "#proto/routing";
import { noOutcomes } from "./outcomes/tally.ts";

export const withoutPid = ({ pid: _, ...tier }: TierStatus): TierStatus => tier;

function addTo<Name extends string>(sums: Record<Name, number>, counts: Record<Name, number>): void {
  for (const name in sums) sums[name] += counts[name];
}

export type Counts = { routing: RoutingStatus; outcomes: OutcomeCounts };

/** The counts together, under the policy and the dial of `setting`. */
export function sumCounts(setting: RoutingStatus, parts: Counts[]): Counts {
  const routing = { ...setting, requests: 0, largeCalls: { wanted: 0, made: 0, shed: 0, warmUps: 0 } };
  const outcomes = noOutcomes();
  for (const part of parts) {
    const { requests, largeCalls } = part.routing;
    const { explicit, inferred, unknown } = part.outcomes;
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
