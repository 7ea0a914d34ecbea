import type { TenantPolicy } from "./policy.ts";

/** `tenant` is the internal id throughout. */
export type TenantEntry = { tenant: string; name: string; suspended: boolean; policy: TenantPolicy };

export type KeyEntry = {
  id: string;
  /** SHA-256 of the key's text, in base64url. A key is 256 random bits, so a slow hash would add nothing. */
  hash: string;
  tenant: string;
  user: string;
  repositories?: string[] | undefined;
  expiresAtMs?: number | undefined;
};

/**
 * To be applied in order: `reset`, the entries, then the removals. A removed tenant takes its keys with it.
 * An entry replaces an earlier one, a key may come a page before its tenant, and a removal may name what was never sent.
 */
export type DirectoryChanges = {
  /** Opaque. It is the next request's `since`. */
  cursor: string;
  /** The reader's copy cannot be brought up to date, as after a restore: this page starts a whole new one. */
  reset: boolean;
  /** Another page follows. Each is under 512 KB. */
  more: boolean;
  tenants: TenantEntry[];
  keys: KeyEntry[];
  removedTenants: string[];
  /** Ids of keys that were revoked. */
  removedKeys: string[];
};

/** What a tenant has used of the large tier in the period that began at `sinceMs`, cancelled work included. */
export type Spending = { tenant: string; sinceMs: number; calls: number; tokens: number };

/** What routers copy from control, so that no request waits for the database. */
export interface Directory {
  changes(request: { since?: string | undefined }, signal: AbortSignal): Promise<DirectoryChanges>;
  /** For each tenant that has a budget. */
  spending(request: Record<string, never>, signal: AbortSignal): Promise<Spending[]>;
}
