import type { Kysely } from "kysely";
import type { PageQuery } from "#proto/admin/paging";
import type { Tenant, TenantPage } from "#proto/admin/tenants";
import type { Admin } from "../admin.ts";
import { worksAt } from "../keys/key.ts";
import { contains, cutPage } from "../paging.ts";
import type { Tables } from "../store/tables.ts";
import { adminsOf } from "./admins.ts";
import { readPolicy } from "./policy.ts";
import { foldedName, liveTenants, type StoredTenant } from "./standing.ts";

const byTenant = (rows: { tenant_id: string; count: number }[]): Map<string, number> =>
  new Map(rows.map(({ tenant_id, count }) => [tenant_id, count]));

/** Three queries, however many tenants there are. */
async function prepareDescriptions(
  db: Kysely<Tables>,
  ids: string[],
  nowMs: number,
): Promise<(row: StoredTenant) => Tenant> {
  const count = db.fn.countAll<number>().as("count");
  const admins = await adminsOf(db, ids);
  const keys = byTenant(
    await db
      .selectFrom("api_keys")
      .select(["tenant_id", count])
      .where("tenant_id", "in", ids)
      .where(worksAt(nowMs))
      .groupBy("tenant_id")
      .execute(),
  );
  const repositories = byTenant(
    await db
      .selectFrom("repositories")
      .select(["tenant_id", count])
      .where("tenant_id", "in", ids)
      .groupBy("tenant_id")
      .execute(),
  );
  return (row) => ({
    id: row.name,
    createdAt: new Date(row.created_at_ms).toISOString(),
    suspended: row.suspended === 1,
    policy: readPolicy(row.policy),
    admins: admins.get(row.id) ?? [],
    keys: keys.get(row.id) ?? 0,
    repositories: repositories.get(row.id) ?? 0,
  });
}

export async function describeTenant(db: Kysely<Tables>, row: StoredTenant, nowMs: number): Promise<Tenant> {
  return (await prepareDescriptions(db, [row.id], nowMs))(row);
}

export async function listTenants(
  db: Kysely<Tables>,
  admin: Admin,
  { search, after, limit }: PageQuery,
  nowMs: number,
): Promise<TenantPage> {
  let visible = liveTenants(db);
  if (admin.role !== "operator") {
    if (admin.tenants.length === 0) return { tenants: [], total: 0 };
    visible = visible.where("id", "in", admin.tenants);
  }
  if (search) visible = visible.where(contains(foldedName, search));
  const { total } = await visible.select(db.fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  const found = await (after ? visible.where(foldedName, ">", after) : visible)
    .selectAll()
    .orderBy(foldedName)
    .limit(limit + 1)
    .execute();
  if (found.length === 0) return { tenants: [], total };
  const { rows, next } = cutPage(found, limit, ({ name }) => name.toLowerCase());
  const ids = rows.map(({ id }) => id);
  return { tenants: rows.map(await prepareDescriptions(db, ids, nowMs)), total, next };
}
