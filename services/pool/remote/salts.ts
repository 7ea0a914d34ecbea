import { createHmac, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type Caller, ownerOf } from "#proto/caller";

const mostTenants = 10_000;

/** A salt that nobody else has or can guess. */
export const freshSalt = (): string => randomBytes(32).toString("base64url");

/**
 * The server shares cached prompts only between calls with the same salt. The secrets never leave this process,
 * so its other clients cannot reach a developer's cache, and dropping one puts a tenant's cache out of reach.
 */
export class Salts {
  readonly #secrets = new LRUCache<string, string>({ max: mostTenants, memoMethod: freshSalt });

  of(caller: Caller): string {
    return createHmac("sha256", this.#secrets.memo(caller.tenant))
      .update(ownerOf(caller))
      .digest("base64url");
  }

  forget(tenant: string): void {
    this.#secrets.delete(tenant);
  }
}
