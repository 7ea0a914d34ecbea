import { defaultTenant } from "#proto/caller";
import type { Indexing, IndexStatus } from "#proto/indexing";
import { openCatalog } from "./catalog.ts";
import { systemResolver } from "./remote/reach/host.ts";
import { checkLocation } from "./remote/reach/origin.ts";
import { describeFolder } from "./status.ts";
import { readManifest } from "./store/manifest.ts";
import { indexesDirOf } from "./tenants/places.ts";
import { createRemoval } from "./tenants/removal.ts";
import { openShelf, statusOf } from "./tenants/shelf.ts";

/** For a command beside a server, running or not. It reads and removes files, and leaves indexing to the server. */
export function openIdleIndexing({ dataDir }: { dataDir: string }): Indexing {
  const shelf = openShelf(dataDir, []);
  const catalog = openCatalog(dataDir, defaultTenant);

  const folders = (): IndexStatus[] =>
    catalog.read().registered.map((listing) => {
      const manifest = readManifest(catalog.storeOf(listing));
      return describeFolder(catalog.storeOf(listing), listing.name, manifest, {
        state: manifest ? "ready" : "queued",
      });
    });

  return {
    ...createRemoval(dataDir, shelf, async () => {}),
    check: (request) =>
      checkLocation(request, { indexesDir: indexesDirOf(dataDir), resolve: systemResolver }),
    index: async () => ({ kind: "dropped" }),
    excludeFromFolders: async (exclusions) => catalog.keepPolicy(exclusions),
    async status({ tenant }) {
      shelf.forgetTenant(tenant);
      return [
        ...[...shelf.of(tenant).values()].map(statusOf),
        ...(tenant === defaultTenant ? folders() : []),
      ];
    },
  };
}
