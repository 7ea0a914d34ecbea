import { CompiledQuery, type Kysely, sql } from "kysely";
import type { UsageEvent, UsageSink } from "#proto/usage";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import { toEventRow } from "./event-row.ts";
import { eventColumns, statementsFor } from "./statements.ts";

/** SQLite has one writer, and a change to a key waits for the transaction before it. */
const eventsPerTransaction = 1_000;

export function createRecorder(store: Store): UsageSink["record"] {
  const statements = statementsFor(store.engine);

  /** The shared lock keeps retention from removing an event between this look and the insert that should find it. */
  async function readHorizon(db: Kysely<Tables>): Promise<number> {
    const query = db.selectFrom("usage_horizon").select("at_ms");
    return (await (store.engine === "postgres" ? query.forShare() : query).executeTakeFirstOrThrow()).at_ms;
  }

  async function write(db: Kysely<Tables>, events: UsageEvent[]): Promise<void> {
    if (store.engine === "postgres") await sql`set local jit = off`.execute(db);
    // An event from before the horizon cannot be told from one that was counted and then removed.
    const horizonMs = await readHorizon(db);
    const rows = events.map(toEventRow).filter((row) => row.at_ms > horizonMs);
    rows.sort((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id)));
    const cells = JSON.stringify(rows.map((row) => eventColumns.map((column) => row[column])));
    const added = await db.executeQuery<{ id: string }>(CompiledQuery.raw(statements.insertEvents, [cells]));
    if (added.rows.length === 0) return;
    const ids = JSON.stringify(added.rows.map(({ id }) => id));
    await db.executeQuery(CompiledQuery.raw(statements.addToSums, [ids]));
    await db.executeQuery(CompiledQuery.raw(statements.addToPresence, [ids]));
  }

  return async ({ events }, signal) => {
    for (let start = 0; start < events.length; start += eventsPerTransaction) {
      signal.throwIfAborted();
      await store.db
        .transaction()
        .execute((db) => write(db, events.slice(start, start + eventsPerTransaction)));
    }
  };
}
