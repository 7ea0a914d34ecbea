import { groupBy, type Holder, highest } from "./holder.ts";
import type { Claim, Standings } from "./standings.ts";

export type Contender = Claim & { holder: Holder; dueMs: number };

/** A hand-over copies two caches, so a tenant's only slot changes hands no more often than this. */
const worthHandOverMs = 250;

const lastDue = <T extends Contender>(jobs: readonly T[] = []): T | undefined =>
  highest(jobs, ({ dueMs }) => dueMs);

const largest = <T>(groups: T[][]): T[] => highest(groups, (group) => group.length) ?? [];

/**
 * The running job that gives its slot to one that finds none. Each choice either evens out the slots held or
 * moves one to a tenant that has used less, so no slot is taken straight back.
 */
export function choosePreempted<T extends Contender>(
  job: Contender,
  running: readonly T[],
  standings: Standings,
): T | undefined {
  const sameDocument = running.find(({ holder }) => holder.document === job.holder.document);
  if (sameDocument) return sameDocument.warmUp && !job.warmUp ? sameDocument : undefined;
  const warmUp = running.find((other) => other.warmUp && !job.warmUp && standings.outranks(job, other));
  if (warmUp) return warmUp;

  const requests = running.filter((other) => !other.warmUp);
  const own = running.filter(({ tenant }) => tenant === job.tenant);
  if (own.length === 0) {
    const heavier = requests.filter((other) => standings.outranks(job, other, worthHandOverMs));
    if (heavier.length > 0) return lastDue(largest(groupBy(heavier, "tenant")));
  }
  if (job.warmUp) return undefined;

  const tenant = largest(groupBy(requests, "tenant"));
  if (tenant.length >= own.length + 2) return lastDue(tenant);
  const colleague = largest(groupBy(own, "developer"));
  const held = own.filter(({ holder }) => holder.developer === job.holder.developer).length;
  return colleague.length >= held + 2 ? lastDue(colleague) : undefined;
}
