import type { IssuedKey, NewKey } from "#proto/admin/keys";
import { TandemError } from "#proto/errors";
import type { TenantHandle } from "../admin.ts";
import { type AuditEvent, recordAudit } from "../audit/audit.ts";
import type { Revising } from "../directory/feed.ts";
import type { KeyRow } from "../store/migrations/001-tenants.ts";
import { describeKey, hashKey, makeKey, makeKeyId } from "./key.ts";

/** Keeps a statement within both engines' limits on parameters, and the event loop free between statements. */
const rowsPerInsert = 250;

export type Minted = { row: KeyRow; issued: IssuedKey };

export function mintKey(tenant: string, wanted: NewKey, revision: number, nowMs: number): Minted {
  const expiresAtMs = wanted.expiresAt === undefined ? null : Date.parse(wanted.expiresAt);
  if (expiresAtMs !== null && expiresAtMs <= nowMs)
    throw new TandemError("invalid-request", `expiresAt: ${wanted.expiresAt} is in the past.`);
  const key = makeKey();
  const row: KeyRow = {
    id: makeKeyId(),
    tenant_id: tenant,
    hash: hashKey(key),
    hint: key.slice(-4),
    user_name: wanted.user,
    user_folded: wanted.user.toLowerCase(),
    repositories: wanted.repositories ? JSON.stringify([...new Set(wanted.repositories)].sort()) : null,
    is_admin: Number(wanted.admin ?? false),
    created_at_ms: nowMs,
    expires_at_ms: expiresAtMs,
    revoked_at_ms: null,
    replaced_by: null,
    serial: revision,
    revision,
  };
  return { row, issued: { ...describeKey(row, nowMs), key } };
}

function creationOf(
  handle: TenantHandle,
  { id, user, repositories, admin, expiresAt }: IssuedKey,
): AuditEvent {
  const detail = { user, repositories, admin, expiresAt };
  return { actor: handle.admin.name, action: "key.create", tenant: handle, target: id, detail };
}

export async function issueKeys(
  { db, nextRevision }: Revising,
  handle: TenantHandle,
  wanted: NewKey[],
  nowMs: number,
): Promise<IssuedKey[]> {
  const keys: IssuedKey[] = [];
  for (let start = 0; start < wanted.length; start += rowsPerInsert) {
    const batch = wanted
      .slice(start, start + rowsPerInsert)
      .map((one) => mintKey(handle.tenant, one, nextRevision(), nowMs));
    await db
      .insertInto("api_keys")
      .values(batch.map(({ row }) => row))
      .execute();
    await recordAudit(db, ...batch.map(({ issued }) => creationOf(handle, issued)));
    keys.push(...batch.map(({ issued }) => issued));
  }
  return keys;
}
