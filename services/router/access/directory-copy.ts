import type { CopyPage } from "#proto/bus/router";
import type { Caller } from "#proto/caller";
import type { DirectoryChanges, KeyEntry, TenantEntry } from "#proto/directory";

export type KnownKey = { caller: Caller; expiresAtMs: number };

type Entries = Pick<DirectoryChanges, "tenants" | "keys" | "removedTenants" | "removedKeys">;

const pageChars = 400_000;

/** The directory as some pages of changes leave it. */
export class DirectoryCopy {
  readonly tenants = new Map<string, TenantEntry>();
  readonly #keysByHash = new Map<string, KnownKey>();
  readonly #hashesById = new Map<string, string>();

  findKey(hash: string): KnownKey | undefined {
    return this.#keysByHash.get(hash);
  }

  apply({ tenants, keys, removedTenants, removedKeys }: Entries): void {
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

  /** The tenants and then the keys, from the `offset`th of them all. */
  page(offset: number): Pick<CopyPage, "tenants" | "keys" | "next"> {
    const page = { tenants: [] as TenantEntry[], keys: [] as KeyEntry[] };
    let [index, chars] = [0, 0];
    for (const entry of this.tenants.values()) {
      if (index++ < offset) continue;
      page.tenants.push(entry);
      chars += JSON.stringify(entry).length;
      if (chars > pageChars) return { ...page, next: index };
    }
    for (const [id, hash] of this.#hashesById) {
      const known = index++ < offset ? undefined : this.#keysByHash.get(hash);
      if (!known) continue;
      const { caller, expiresAtMs } = known;
      const entry = { id, hash, ...caller, ...(Number.isFinite(expiresAtMs) && { expiresAtMs }) };
      page.keys.push(entry);
      chars += JSON.stringify(entry).length;
      if (chars > pageChars) return { ...page, next: index };
    }
    return page;
  }

  #removeKey(id: string): void {
    this.#keysByHash.delete(this.#hashesById.get(id) ?? "");
    this.#hashesById.delete(id);
  }
}
