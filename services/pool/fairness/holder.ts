import { type Caller, ownerOf } from "#proto/caller";

/** Whose a cache or a job is. Shares go by `tenant` and then `developer`; contents go by `document` alone. */
export type Holder = { tenant: string; developer: string; document: string };

export const holderOf = (caller: Caller, document: string): Holder => ({
  tenant: caller.tenant,
  developer: JSON.stringify([caller.tenant, caller.user]),
  document: JSON.stringify([ownerOf(caller), document]),
});

export type Level = "tenant" | "developer";

/** The items of each tenant or developer. Groups and items keep their order. */
export function groupBy<T extends { holder: Holder }>(items: readonly T[], level: Level): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(item.holder[level]);
    if (group) group.push(item);
    else groups.set(item.holder[level], [item]);
  }
  return [...groups.values()];
}

/** The first of those with the highest score. */
export function highest<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}
