import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { NewTenant, TenantChange } from "#proto/admin/tenants";
import { TandemError } from "#proto/errors";
import { defaultPolicy, ownPolicyFields, type TenantPolicy } from "#proto/policy";
import { type Admin, requireOperator, type TenantHandle } from "../admin.ts";
import { type AuditEvent, recordAudit } from "../audit/audit.ts";
import type { Revising } from "../directory/feed.ts";
import { adminsOf, readAdmins, setAdmins } from "./admins.ts";
import { changePolicy, readPolicy } from "./policy.ts";
import { findNamed, requireChangeable, type StoredTenant } from "./standing.ts";

type Field = keyof TenantPolicy;

const changedFields = (from: TenantPolicy, to: TenantPolicy): Field[] =>
  (Object.keys(to) as Field[]).filter((field) => !isDeepStrictEqual(from[field], to[field]));

const pick = (policy: TenantPolicy, fields: Field[]): Partial<TenantPolicy> =>
  Object.fromEntries(fields.map((field) => [field, policy[field]]));

export async function addTenant(
  { db, nextRevision }: Revising,
  admin: Admin,
  wanted: NewTenant,
  nowMs: number,
): Promise<StoredTenant> {
  const policy = changePolicy(defaultPolicy, wanted.policy);
  const admins = readAdmins(wanted.admins ?? []);
  const taken = await findNamed(db, wanted.id);
  if (taken) throw new TandemError("conflict", `There is already a tenant named ${taken.name}.`);
  const row = await db
    .insertInto("tenants")
    .values({
      id: `t-${randomBytes(12).toString("hex")}`,
      name: wanted.id,
      created_at_ms: nowMs,
      policy: JSON.stringify(policy),
      revision: nextRevision(),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await setAdmins(db, row.id, admins);
  await recordAudit(db, {
    actor: admin.name,
    action: "tenant.create",
    tenant: { tenant: row.id, name: row.name },
    detail: { policy: pick(policy, changedFields(defaultPolicy, policy)), admins },
  });
  return row;
}

/** Only what differs needs permission or is recorded, so a form may send back all that it was shown. */
export async function changeTenant(
  { db, nextRevision }: Revising,
  handle: TenantHandle,
  change: TenantChange,
): Promise<StoredTenant> {
  const { admin, tenant } = handle;
  const row = await requireChangeable(db, handle);
  const events: Pick<AuditEvent, "action" | "detail">[] = [];

  const suspended = Number(change.suspended ?? row.suspended);
  if (suspended !== row.suspended) {
    requireOperator(admin, "suspend or resume a tenant");
    events.push({ action: suspended ? "tenant.suspend" : "tenant.resume" });
  }

  const before = readPolicy(row.policy);
  const policy = changePolicy(before, change.policy);
  const fields = changedFields(before, policy);
  const sold = fields.filter((field) => !ownPolicyFields.some((own) => own === field));
  if (sold.length > 0) requireOperator(admin, `change ${sold.join(", ")}`);
  if (fields.length > 0)
    events.push({
      action: "tenant.policy",
      detail: { from: pick(before, fields), to: pick(policy, fields) },
    });

  if (change.admins) {
    const admins = readAdmins(change.admins);
    const earlier = (await adminsOf(db, [tenant])).get(tenant) ?? [];
    const added = admins.filter((identity) => !earlier.includes(identity));
    const removed = earlier.filter((identity) => !admins.includes(identity));
    if (added.length + removed.length > 0) {
      await setAdmins(db, tenant, admins);
      events.push({ action: "tenant.admins", detail: { added, removed } });
    }
  }

  if (events.length === 0) return row;
  await recordAudit(db, ...events.map((event) => ({ ...event, actor: admin.name, tenant: handle })));
  return db
    .updateTable("tenants")
    .set({ suspended, policy: JSON.stringify(policy), revision: nextRevision() })
    .where("id", "=", tenant)
    .returningAll()
    .executeTakeFirstOrThrow();
}
