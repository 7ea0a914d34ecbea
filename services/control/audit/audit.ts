import { randomBytes } from "node:crypto";
import { type Kysely, sql } from "kysely";
import type { AuditEntry, AuditPage } from "#proto/admin/audit";
import type { PageQuery } from "#proto/admin/paging";
import { type Admin, requireOperator, type TenantHandle } from "../admin.ts";
import { contains, cutPage } from "../paging.ts";
import type { AuditRow } from "../store/migrations/001-tenants.ts";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";

export type AuditEvent = {
  actor: string;
  action: string;
  tenant?: { tenant: string; name: string } | undefined;
  target?: string | undefined;
  /** Never a key or a credential. */
  detail?: Record<string, unknown> | undefined;
};

export type Audit = {
  list(tenant: TenantHandle, query: PageQuery): Promise<AuditPage>;
  /** With deleted tenants' entries, and those of no tenant. */
  listAll(admin: Admin, query: PageQuery): Promise<AuditPage>;
};

const writer = randomBytes(4).toString("hex");
let lastTick = 0n;

/** Ordered within a millisecond too. A sequence in the database would show one tenant how busy the others are. */
function nextId(atMs: number): string {
  const tick = BigInt(atMs) << 16n;
  lastTick = tick > lastTick ? tick : lastTick + 1n;
  return lastTick.toString(16).padStart(16, "0") + writer;
}

/** PostgreSQL's text cannot hold NUL. */
const storable = (text: string): string => text.replaceAll("\0", "\ufffd");

/** Give it the transaction that makes the change, so that neither is stored without the other. */
export async function recordAudit(db: Kysely<Tables>, ...events: AuditEvent[]): Promise<void> {
  const atMs = Date.now();
  const rows = events.map(({ actor, action, tenant, target, detail = {} }) => ({
    id: nextId(atMs),
    at_ms: atMs,
    actor: storable(actor),
    action,
    tenant_id: tenant?.tenant ?? null,
    tenant_name: tenant?.name ?? null,
    target: target === undefined ? null : storable(target),
    detail: JSON.stringify(detail),
  }));
  await db.insertInto("audit_log").values(rows).execute();
}

const describeEntry = ({ id, actor, action, target, ...row }: AuditRow): AuditEntry => ({
  id,
  at: new Date(row.at_ms).toISOString(),
  actor,
  action,
  tenant: row.tenant_name,
  target,
  detail: JSON.parse(row.detail),
});

const searchable = sql`lower(actor || ' ' || action || ' ' || coalesce(tenant_name, '') || ' ' || coalesce(target, '') || ' ' || detail)`;

export function createAudit({ db }: Store): Audit {
  async function read(tenant: string | undefined, { search, after, limit }: PageQuery): Promise<AuditPage> {
    let query = db.selectFrom("audit_log").selectAll();
    if (tenant !== undefined) query = query.where("tenant_id", "=", tenant);
    if (search) query = query.where(contains(searchable, search));
    if (after) query = query.where("id", "<", after);
    const found = await query
      .orderBy("id", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, next } = cutPage(found, limit, ({ id }) => id);
    return { entries: rows.map(describeEntry), next };
  }
  return {
    list: ({ tenant }, query) => read(tenant, query),
    async listAll(admin, query) {
      requireOperator(admin, "read the whole audit log");
      return read(undefined, query);
    },
  };
}
