import { groupBy, type Holder, highest } from "./holder.ts";
import type { Standings } from "./standings.ts";

/**
 * The request that a full queue refuses, of those given oldest first: the newest of the developer with the
 * most requests, in the tenant with the most. Between tenants with as many, the one further over its share.
 */
export function chooseShed<T extends { holder: Holder }>(
  requests: readonly T[],
  standings: Standings,
): T | undefined {
  const tenants = groupBy(requests.toReversed(), "tenant");
  const most = Math.max(...tenants.map((group) => group.length));
  const tenant = highest(
    tenants.filter((group) => group.length === most),
    ([newest]) => standings.of({ tenant: newest?.holder.tenant ?? "", warmUp: false }),
  );
  return highest(groupBy(tenant ?? [], "developer"), (group) => group.length)?.[0];
}
