import { randomUUID } from "node:crypto";
import type { Kysely } from "kysely";
import type { Tables } from "../store/tables.ts";

/** A transaction in which tenants and keys may change. Each row that it writes takes a new revision. */
export type Revising = { db: Kysely<Tables>; nextRevision(): number };

/**
 * Writers take the feed's row first and hold it until they commit, so revisions become visible in their own order.
 * With a sequence, a reader could pass a number whose transaction is still open, and never see it.
 * The same lock keeps what `work` has checked true until it commits.
 */
export function revise<T>(db: Kysely<Tables>, work: (revising: Revising) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (transaction) => {
    let { revision } = await transaction
      .updateTable("directory_feed")
      .set((row) => ({ revision: row.ref("revision") }))
      .returning("revision")
      .executeTakeFirstOrThrow();
    const result = await work({ db: transaction, nextRevision: () => ++revision });
    await transaction.updateTable("directory_feed").set({ revision }).execute();
    return result;
  });
}

/** Makes every reader start again. For after a restore, when revisions that they have seen mean something else. */
export async function restartFeed(db: Kysely<Tables>): Promise<void> {
  await db.updateTable("directory_feed").set({ epoch: randomUUID() }).execute();
}
