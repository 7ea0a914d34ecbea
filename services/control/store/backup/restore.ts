import { sql } from "kysely";
import { TandemError } from "#proto/errors";
import { recordAudit } from "../../audit/audit.ts";
import { restartFeed } from "../../directory/feed.ts";
import type { Session } from "../catalog.ts";
import {
  changeSchema,
  dropSchema,
  nameOf,
  readSchema,
  type Schema,
  schemaVersion,
  upgrade,
} from "../migrate.ts";
import type { Store } from "../store.ts";
import type { BackupSummary } from "./format.ts";
import { createLoader, sameNames } from "./loading.ts";
import { damaged, readBackup } from "./reading.ts";

export type RestoreOptions = { force: boolean; actor: string; signal: AbortSignal };

/** Each has one row from the start, which is nobody's data. */
const seededTables = ["tenants", "directory_feed", "usage_horizon"];
const lockAttempts = 3;

async function requireUnused(session: Session & Pick<Store, "location">, { tables }: Schema): Promise<void> {
  for (const table of tables) {
    const { rows } = await sql`select 1 as found from ${sql.id(table)} limit 2`.execute(session.db);
    if (rows.length <= Number(seededTables.includes(table))) continue;
    throw new TandemError(
      "conflict",
      `${nameOf(session)} already holds data. Add --force to replace all of it.`,
    );
  }
}

/** The tables are made as they were when the backup was, filled, and then migrated like any older database. */
async function rebuild(
  session: Session,
  path: string,
  checked: BackupSummary,
  options: RestoreOptions,
): Promise<void> {
  const { db } = session;
  const schema = await upgrade(session, { version: 0, tables: [] }, checked.schema);
  for (const table of schema.tables.toReversed()) await db.deleteFrom(table).execute();
  const loaded = await readBackup(path, options.signal, createLoader(session, schema.tables, path));
  if (!sameNames(Object.keys(loaded.rows), schema.tables)) throw damaged(path, "a table is missing");
  await upgrade(session, schema, schemaVersion);
  await restartFeed(db);
  // Whoever has signed out since the backup must not be signed in again.
  await db.deleteFrom("sessions").execute();
  await recordAudit(db, {
    actor: options.actor,
    action: "backup.restore",
    detail: { createdAt: loaded.createdAt },
  });
}

/** Replaces everything in one transaction, so a failure at any point leaves the database as it was. */
export async function restoreBackup(
  store: Store,
  path: string,
  options: RestoreOptions,
): Promise<BackupSummary> {
  const present = await readSchema(store);
  if (!options.force) await requireUnused(store, present);
  // A first reading, so that a running server is not locked out for the sake of a damaged file.
  const checked = await readBackup(path, options.signal);
  for (let attempt = 1; ; attempt++) {
    let locked = false;
    try {
      await changeSchema(store, async (session, schema) => {
        if (!options.force) await requireUnused({ ...store, ...session }, schema);
        await dropSchema(session, schema);
        locked = true;
        await rebuild(session, path, checked, options);
      });
      break;
    } catch (error) {
      // Taking every table's lock can deadlock with a running server, and PostgreSQL then fails one of the two.
      const contested = !locked && error instanceof TandemError && error.code === "store-unavailable";
      if (!contested || attempt === lockAttempts) throw error;
    }
  }
  await store.scrub();
  return checked;
}
