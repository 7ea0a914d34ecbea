import type { Store } from "../store/store.ts";

/** Few enough that no other write waits long. */
const eventsPerStep = 2_000;

/** False when nothing was left to remove. */
function removeOldest(store: Store, beforeMs: number): Promise<boolean> {
  return store.db.transaction().execute(async (db) => {
    const oldest = db
      .selectFrom("usage_events")
      .select("at_ms")
      .where("at_ms", "<", beforeMs)
      .orderBy("at_ms")
      .limit(eventsPerStep);
    const { lastMs } = await db
      .selectFrom(oldest.as("oldest"))
      .select(({ fn }) => fn.max<number | null>("at_ms").as("lastMs"))
      .executeTakeFirstOrThrow();
    if (lastMs === null) return false;
    await db.updateTable("usage_horizon").set({ at_ms: lastMs }).where("at_ms", "<", lastMs).execute();
    await db.deleteFrom("usage_events").where("at_ms", "<=", lastMs).execute();
    return true;
  });
}

/** The sums have held these events since they were recorded, so no report changes. */
export async function removeEventsBefore(
  store: Store,
  beforeMs: number,
  signal?: AbortSignal,
): Promise<void> {
  let more = true;
  while (more && !signal?.aborted) more = await removeOldest(store, beforeMs);
}
