import { CompiledQuery, type Kysely, sql } from "kysely";
import type { UsageSink } from "#proto/usage";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import { toEventRow } from "./event-row.ts";
import { eventColumns, statementsFor } from "./statements.ts";

/** SQLite has one writer, and a change to a key waits for the transaction before it. */
const eventsPerTransaction = 1_000;

export function createRecorder(store: Store): UsageSink["record"] {
  const statements = statementsFor(store.engine);

  async function write(db: Kysely<Tables>, cells: string): Promise<void> {
    if (store.engine === "postgres") {
      await sql`set local jit = off`.execute(db);
      // Retention must not remove an event between the look at the horizon and the insert that should find it.
      await db.selectFrom("usage_horizon").select("id").forShare().execute();
    }
    const added = await db.executeQuery<{ id: string }>(CompiledQuery.raw(statements.insertEvents, [cells]));
    if (added.rows.length === 0) return;
    const ids = JSON.stringify(added.rows.map(({ id }) => id));
    await db.executeQuery(CompiledQuery.raw(statements.addToSums, [ids]));
    await db.executeQuery(CompiledQuery.raw(statements.addToPresence, [ids]));
  }

  return async ({ events }, signal) => {
    for (let start = 0; start < events.length; start += eventsPerTransaction) {
      signal.throwIfAborted();
      const rows = events.slice(start, start + eventsPerTransaction).map(toEventRow);
      rows.sort((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id)));
      const cells = JSON.stringify(rows.map((row) => eventColumns.map((column) => row[column])));
      await store.db.transaction().execute((db) => write(db, cells));
    }
  };
}
