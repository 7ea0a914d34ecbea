import { type Kysely, sql } from "kysely";

export type RepositoryRow = {
  tenant_id: string;
  name: string;
  /** New with each URL or branch, so that one source's text never passes for another's. */
  source_id: string;
  /** Random, and new with `source_id`. The sum of them all changes when a source comes or goes. */
  source_mark: number;
  /** With no credentials. */
  url: string;
  branch: string | null;
  /** JSON: `{user, password}`. */
  credentials: string | null;
  webhook_id: string;
  webhook_secret: string;
  /** Null is the server's. */
  refresh_minutes: number | null;
  /** About 60,000, and drawn again after each run, so that refreshes drift apart. */
  minute_ms: number;
  /** Raised to ask for a run, which is owed until `done_revision` is level. A restart loses no request. */
  revision: number;
  done_revision: number;
  /** Of the tenant, when its policy was last compared with `policy_digest`. */
  tenant_revision: number;
  policy_digest: string;
  /** When the last run ended, and the last that succeeded. */
  checked_at_ms: number | null;
  indexed_at_ms: number | null;
  /** In a row. */
  failures: number;
  problem: string | null;
  retry_at_ms: number | null;
};

export type RepositoryTables = { repositories: RepositoryRow };

export async function up(db: Kysely<unknown>, _engine: "sqlite" | "postgres"): Promise<void> {
  await sql`create table repositories (
    tenant_id text not null, name text not null, source_id text not null unique, source_mark integer not null,
    url text not null, branch text, credentials text, webhook_id text not null unique, webhook_secret text not null,
    refresh_minutes integer, minute_ms bigint not null, revision bigint not null, done_revision bigint not null,
    tenant_revision bigint not null, policy_digest text not null, checked_at_ms bigint, indexed_at_ms bigint,
    failures integer not null, problem text, retry_at_ms bigint, primary key (tenant_id, name))`.execute(db);
}
