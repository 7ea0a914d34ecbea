import type { Kysely } from "kysely";
import { TandemError } from "#proto/errors";
import type { Tables } from "../store/tables.ts";

/** Providers compare groups and subjects letter for letter, but people write an email in any case. */
function normalise(identity: string): string {
  const [, kind, value] = /^(group|sub):(.+)$/is.exec(identity) ?? [];
  return kind ? `${kind.toLowerCase()}:${value}` : identity.toLowerCase();
}

export function readAdmins(typed: string[]): string[] {
  const admins = typed.map((identity) => normalise(identity.trim()));
  const wrong = admins.find((identity) => !/^(?:(?:group|sub):.+|[^\s@,;<>]+@[^\s@,;<>]+)$/.test(identity));
  if (wrong === undefined) return [...new Set(admins)];
  throw new TandemError("invalid-request", `admins: "${wrong}" is not an email, group:NAME or sub:SUBJECT.`);
}

export async function setAdmins(db: Kysely<Tables>, tenant: string, admins: string[]): Promise<void> {
  await db.deleteFrom("tenant_admins").where("tenant_id", "=", tenant).execute();
  const rows = admins.map((identity, position) => ({ tenant_id: tenant, identity, position }));
  if (rows.length > 0) await db.insertInto("tenant_admins").values(rows).execute();
}

export async function adminsOf(db: Kysely<Tables>, tenants: string[]): Promise<Map<string, string[]>> {
  const admins = new Map(tenants.map((tenant): [string, string[]] => [tenant, []]));
  const rows = await db
    .selectFrom("tenant_admins")
    .selectAll()
    .where("tenant_id", "in", tenants)
    .orderBy("position")
    .execute();
  for (const { tenant_id, identity } of rows) admins.get(tenant_id)?.push(identity);
  return admins;
}

export async function administeredBy(db: Kysely<Tables>, identities: string[]): Promise<string[]> {
  const wanted = identities.filter((identity) => !identity.includes("\0")).map(normalise);
  if (wanted.length === 0) return [];
  const rows = await db
    .selectFrom("tenant_admins")
    .select("tenant_id")
    .distinct()
    .where("identity", "in", wanted)
    .orderBy("tenant_id")
    .execute();
  return rows.map(({ tenant_id }) => tenant_id);
}
