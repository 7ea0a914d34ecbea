import { type Kysely, sql } from "kysely";
import type { TenantRepository } from "#proto/admin/repositories";
import type { IndexStatus } from "#proto/indexing";
import type { RepositoryRow } from "../store/migrations/003-repositories.ts";
import type { Tables } from "../store/tables.ts";

export const webhooksPath = "/tandem/v1/webhooks";

export const ofLiveTenants = (db: Kysely<Tables>) =>
  db
    .selectFrom("repositories as r")
    .innerJoin("tenants as t", "t.id", "r.tenant_id")
    .where("t.deleted_at_ms", "is", null);

export const findRow = (
  db: Kysely<Tables>,
  tenant: string,
  name: string,
): Promise<RepositoryRow | undefined> =>
  db
    .selectFrom("repositories")
    .selectAll()
    .where("tenant_id", "=", tenant)
    .where("name", "=", name)
    .executeTakeFirst();

export const askForRun = (db: Kysely<Tables>, source: string) =>
  db.updateTable("repositories").set({ revision: sql`revision + 1` }).where("source_id", "=", source);

function stateOf(row: RepositoryRow, status: IndexStatus | undefined): TenantRepository["state"] {
  if (status?.state === "indexing") return "indexing";
  if (row.done_revision < row.revision) return "queued";
  if (row.problem !== null) return "failed";
  return status?.snapshot ? "ready" : "queued";
}

export function describeRow(
  row: RepositoryRow,
  status: IndexStatus | undefined,
  refreshMinutes: number,
): TenantRepository {
  const { snapshot, commit = null, files, lines, indexBytes, progress } = status ?? {};
  const state = stateOf(row, status);
  return {
    name: row.name,
    state,
    ...(state === "failed" && { problem: row.problem ?? undefined }),
    ...(state === "indexing" && progress && { progress }),
    ...(snapshot && { snapshot, files, lines, indexBytes }),
    commit,
    url: row.url,
    branch: row.branch,
    hasCredentials: row.credentials !== null,
    refreshMinutes: row.refresh_minutes ?? refreshMinutes,
    indexedAt: row.indexed_at_ms === null ? null : new Date(row.indexed_at_ms).toISOString(),
    webhookPath: `${webhooksPath}/${row.webhook_id}`,
  };
}

export const describeFolder = ({ commit, source: _source, ...status }: IndexStatus): TenantRepository => ({
  ...status,
  commit: commit ?? null,
  url: null,
  branch: null,
  hasCredentials: false,
  refreshMinutes: 0,
  indexedAt: null,
  webhookPath: null,
});
