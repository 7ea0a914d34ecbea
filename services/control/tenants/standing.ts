import { type Kysely, type Selectable, sql } from "kysely";
import { TenantName } from "#proto/admin/tenants";
import { TandemError } from "#proto/errors";
import type { TenantHandle } from "../admin.ts";
import type { TenantRow } from "../store/migrations/001-tenants.ts";
import type { Tables } from "../store/tables.ts";

export type StoredTenant = Selectable<TenantRow>;

/** Names are ASCII, and differ by more than their case. */
export const foldedName = sql<string>`lower(name)`;

export const liveTenants = (db: Kysely<Tables>) =>
  db.selectFrom("tenants").where("deleted_at_ms", "is", null);

/** The same for one that is hidden from the asker, so that names cannot be probed. */
export const noSuchTenant = (name: string): TandemError =>
  new TandemError("not-found", `There is no tenant named ${name}.`);

export async function findNamed(db: Kysely<Tables>, name: string): Promise<StoredTenant | undefined> {
  if (!TenantName.safeParse(name).success) return undefined;
  return liveTenants(db).selectAll().where(foldedName, "=", name.toLowerCase()).executeTakeFirst();
}

/** A tenant may be deleted after its handle was opened. */
export async function requireLive(db: Kysely<Tables>, { tenant, name }: TenantHandle): Promise<StoredTenant> {
  const row = await liveTenants(db).selectAll().where("id", "=", tenant).executeTakeFirst();
  if (!row) throw noSuchTenant(name);
  return row;
}

export async function requireChangeable(db: Kysely<Tables>, handle: TenantHandle): Promise<StoredTenant> {
  const row = await requireLive(db, handle);
  if (handle.admin.role === "local")
    throw new TandemError("forbidden", "Set TANDEM_ADMIN_KEY to administer this server.");
  if (row.suspended === 1 && handle.admin.role !== "operator") {
    throw new TandemError(
      "tenant-suspended",
      `The tenant ${row.name} is suspended, so only the server's operator may change it.`,
    );
  }
  return row;
}
