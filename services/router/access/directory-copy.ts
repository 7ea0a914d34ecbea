import type { Caller } from "#proto/caller";
import type { DirectoryChanges, TenantEntry } from "#proto/directory";

export type KnownKey = { caller: Caller; expiresAtMs: number };

/** The directory as some pages of changes leave it. */
export class DirectoryCopy {
  readonly tenants = new Map<string, TenantEntry>();
  readonly #keysByHash = new Map<string, KnownKey>();
  readonly #hashesById = new Map<string, string>();

  findKey(hash: string): KnownKey | undefined {
    return this.#keysByHash.get(hash);
  }

  apply({ tenants, keys, removedTenants, removedKeys }: DirectoryChanges): void {
    for (const entry of tenants) this.tenants.set(entry.tenant, entry);
    for (const { id, hash, tenant, user, repositories, expiresAtMs } of keys) {
      this.#removeKey(id);
      const caller = { tenant, user, ...(repositories && { repositories: repositories.toSorted() }) };
      this.#keysByHash.set(hash, { caller, expiresAtMs: expiresAtMs ?? Number.POSITIVE_INFINITY });
      this.#hashesById.set(id, hash);
    }
    for (const id of removedKeys) this.#removeKey(id);
    const removed = new Set(removedTenants);
    if (removed.size === 0) return;
    for (const tenant of removed) this.tenants.delete(tenant);
    for (const [id, hash] of this.#hashesById)
      if (removed.has(this.#keysByHash.get(hash)?.caller.tenant ?? "")) this.#removeKey(id);
  }

  #removeKey(id: string): void {
    this.#keysByHash.delete(this.#hashesById.get(id) ?? "");
    this.#hashesById.delete(id);
  }
}
