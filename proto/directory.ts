import { z } from "zod";
import { TenantPolicy } from "./policy.ts";

/** `tenant` is the internal id throughout. */
export const TenantEntry = z.object({
  tenant: z.string(),
  name: z.string(),
  suspended: z.boolean(),
  policy: TenantPolicy,
});
export type TenantEntry = z.infer<typeof TenantEntry>;

export const KeyEntry = z.object({
  id: z.string(),
  /** SHA-256 of the key's text, in base64url. A key is 256 random bits, so a slow hash would add nothing. */
  hash: z.string(),
  tenant: z.string(),
  user: z.string(),
  repositories: z.array(z.string()).optional(),
  expiresAtMs: z.number().optional(),
});
export type KeyEntry = z.infer<typeof KeyEntry>;

/**
 * To be applied in order: `reset`, the entries, then the removals. A removed tenant takes its keys with it.
 * An entry replaces an earlier one, a key may come a page before its tenant, and a removal may name what was never sent.
 */
export const DirectoryChanges = z.object({
  /** Opaque. It is the next request's `since`. */
  cursor: z.string(),
  /** The reader's copy cannot be brought up to date, as after a restore: this page starts a whole new one. */
  reset: z.boolean(),
  /** Another page follows. Each is under 512 KB. */
  more: z.boolean(),
  tenants: z.array(TenantEntry),
  keys: z.array(KeyEntry),
  removedTenants: z.array(z.string()),
  /** Ids of keys that were revoked. */
  removedKeys: z.array(z.string()),
});
export type DirectoryChanges = z.infer<typeof DirectoryChanges>;

/** What a tenant has used of the large tier in the period that began at `sinceMs`, cancelled work included. */
export const Spending = z.object({
  tenant: z.string(),
  sinceMs: z.number(),
  calls: z.number(),
  tokens: z.number(),
});
export type Spending = z.infer<typeof Spending>;

/** What routers copy from control, so that no request waits for the database. */
export interface Directory {
  changes(request: { since?: string | undefined }, signal: AbortSignal): Promise<DirectoryChanges>;
  /** For each tenant that has a budget. */
  spending(request: Record<string, never>, signal: AbortSignal): Promise<Spending[]>;
}
