import { groupBy, type Holder, highest } from "./holder.ts";

export type Cached = { holder: Holder; usedAtMs: number };

/** What has lain unused this long is no longer shielded from other tenants, or from the tenant's other developers. */
const shieldedMs = { tenant: 600_000, developer: 60_000 };

/**
 * What a full cache drops, of entries given least recently used first: the oldest entry of the developer that
 * holds the most, in the tenant that holds the most. So a flood of documents pushes out only its own.
 */
export function chooseEvicted<T extends Cached>(
  entries: readonly T[],
  nowMs: number,
  sizeOf: (entry: T) => number = () => 1,
): T | undefined {
  let candidates = entries;
  for (const level of ["tenant", "developer"] as const) {
    if (nowMs - (candidates[0]?.usedAtMs ?? nowMs) > shieldedMs[level]) break;
    const groups = groupBy(candidates, level);
    candidates = highest(groups, (group) => group.reduce((sum, entry) => sum + sizeOf(entry), 0)) ?? [];
  }
  return candidates[0];
}
