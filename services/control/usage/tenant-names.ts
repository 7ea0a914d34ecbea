import type { Kysely } from "kysely";
import type { Tables } from "../store/tables.ts";

export type TenantLabel = { tenant: string; tenantDeleted: boolean };

const idsPerQuery = 1_000;

/** A tenant with no row, as after a restore of a backup from before it, goes by its internal id. */
export async function labelTenants(db: Kysely<Tables>, ids: string[]): Promise<(id: string) => TenantLabel> {
  const wanted = [...new Set(ids)];
  const labels = new Map<string, TenantLabel>();
  for (let start = 0; start < wanted.length; start += idsPerQuery) {
    const rows = await db
      .selectFrom("tenants")
      .select(["id", "name", "deleted_at_ms"])
      .where("id", "in", wanted.slice(start, start + idsPerQuery))
      .execute();
    for (const row of rows)
      labels.set(row.id, { tenant: row.name, tenantDeleted: row.deleted_at_ms !== null });
  }
  return (id) => labels.get(id) ?? { tenant: id, tenantDeleted: true };
}
