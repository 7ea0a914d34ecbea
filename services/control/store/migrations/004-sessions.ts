import type { Kysely } from "kysely";

export type SessionTables = {
  sessions: {
    /** Of the cookie's value, so that reading the table signs nobody in. */
    hash: string;
    /** JSON: how the admin signed in. */
    proof: string;
    expires_at_ms: number;
  };
};

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("sessions")
    .addColumn("hash", "text", (column) => column.primaryKey())
    .addColumn("proof", "text", (column) => column.notNull())
    .addColumn("expires_at_ms", "bigint", (column) => column.notNull())
    .execute();
}
