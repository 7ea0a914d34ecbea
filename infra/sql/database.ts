import type { Kysely } from "kysely";

export type Database = {
  // biome-ignore lint/suspicious/noExplicitAny: The tables belong to the service, which infra does not know.
  db: Kysely<any>;
  engine: "sqlite" | "postgres";
  /** For messages: the file, or the server and database with no password. */
  location: string;
  /** Makes deleted rows leave the disk, as far as the engine allows. */
  scrub(): Promise<void>;
  close(): Promise<void>;
};

export type DatabaseOptions = { dataDir: string; databaseUrl?: string | undefined };

/** Changes nothing that is stored. Each engine's library is loaded only when it is the one in use. */
export async function openDatabase({ dataDir, databaseUrl }: DatabaseOptions): Promise<Database> {
  if (databaseUrl) return (await import("./postgres/open.ts")).openPostgres(databaseUrl);
  return (await import("./sqlite/open.ts")).openSqlite(dataDir);
}
