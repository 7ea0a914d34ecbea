import { rmdir } from "node:fs/promises";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { defaultTenant } from "#proto/caller";
import type { Indexing, SourceRef } from "#proto/indexing";
import { deleteFolder, foldersIn, indexesDirOf, sourceDirOf, sourcesDirOf, tenantDirOf } from "./places.ts";
import type { Shelf, Shelved } from "./shelf.ts";

type Removal = Pick<Indexing, "remove" | "removeTenant" | "keepOnly">;

/** `release` resolves once this process neither reads nor writes the source. */
export function createRemoval(
  dataDir: string,
  shelf: Shelf,
  release: (shelved: Shelved) => Promise<void>,
): Removal {
  /** All of them stop serving before the first wait. */
  async function forget(sources: Shelved[]): Promise<void> {
    for (const { tenant, source } of sources) shelf.of(tenant).delete(source);
    await Promise.all(sources.map(release));
  }

  return {
    async remove(ref) {
      await forget([...shelf.of(ref.tenant).values()].filter(({ source }) => source === ref.source));
      await deleteFolder(sourceDirOf(dataDir, ref));
      // Each goes only if it is empty.
      for (const folderOf of [sourcesDirOf, tenantDirOf])
        await rmdir(folderOf(dataDir, ref.tenant)).catch(() => {});
    },

    async removeTenant({ tenant }) {
      await forget([...shelf.of(tenant).values()]);
      await deleteFolder((tenant === defaultTenant ? sourcesDirOf : tenantDirOf)(dataDir, tenant));
      shelf.forgetTenant(tenant);
    },

    async keepOnly({ sources }) {
      const kept = new Set(
        sources.flatMap((ref) => [sourceDirOf(dataDir, ref), tenantDirOf(dataDir, ref.tenant)]),
      ).add(tenantDirOf(dataDir, defaultTenant));
      await forget(shelf.loaded().filter(({ dir }) => !kept.has(dir)));
      for (const tenantDir of await foldersIn(indexesDirOf(dataDir))) {
        const folders = kept.has(tenantDir) ? await foldersIn(`${tenantDir}/git`) : [tenantDir];
        for (const folder of folders) if (!kept.has(folder)) await deleteFolder(folder);
      }
      const missing: SourceRef[] = [];
      for (const [position, ref] of sources.entries()) {
        if (!shelf.of(ref.tenant).get(ref.source)?.summary) missing.push(ref);
        if (position % 20 === 19) await yieldTurn();
      }
      return { missing };
    },
  };
}
