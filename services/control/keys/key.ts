import { createHash, randomBytes } from "node:crypto";
import { type RawBuilder, type SqlBool, sql } from "kysely";
import type { Key } from "#proto/admin/keys";
import type { KeyRow } from "../store/migrations/001-tenants.ts";

/** In hexadecimal, so that a double click selects all of it, and no shell or spreadsheet reads anything into it. */
export const makeKey = (): string => `tandem_${randomBytes(32).toString("hex")}`;

export const makeKeyId = (): string => `key_${randomBytes(8).toString("hex")}`;

export const isKeyId = (text: string): boolean => /^key_[\da-f]{16}$/.test(text);

export const hashKey = (key: string): string => createHash("sha256").update(key).digest("base64url");

export const worksAt = (nowMs: number): RawBuilder<SqlBool> =>
  sql<SqlBool>`revoked_at_ms is null and (expires_at_ms is null or expires_at_ms > ${nowMs})`;

function stateOf({ revoked_at_ms, expires_at_ms }: KeyRow, nowMs: number): Key["state"] {
  if (revoked_at_ms !== null) return "revoked";
  return expires_at_ms !== null && expires_at_ms <= nowMs ? "expired" : "active";
}

export const describeKey = (row: KeyRow, nowMs: number): Key => ({
  id: row.id,
  user: row.user_name,
  hint: row.hint,
  state: stateOf(row, nowMs),
  repositories: row.repositories === null ? null : JSON.parse(row.repositories),
  admin: row.is_admin === 1,
  createdAt: new Date(row.created_at_ms).toISOString(),
  expiresAt: row.expires_at_ms === null ? null : new Date(row.expires_at_ms).toISOString(),
  replacedBy: row.replaced_by,
});
