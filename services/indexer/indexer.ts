import { defaultTenant } from "#proto/caller";
import type { Indexing } from "#proto/indexing";
import type { Indexes } from "#proto/repositories";
import { type FolderOptions, startFolders } from "./folders.ts";
import { createIndex, type Served } from "./search/index.ts";
import { type SourceOptions, startSources } from "./tenants/service.ts";
import type { Tracking } from "./tracking.ts";

export type IndexerOptions = FolderOptions & { sources?: SourceOptions };

export type Indexer = Indexes & {
  indexing: Indexing;
  /** Resolves when no run is queued or under way. */
  settled(): Promise<void>;
  close(): Promise<void>;
};

/** Serves each tenant its git repositories, and the default tenant `directories` and the registered folders too. */
export async function startIndexer(
  options: IndexerOptions,
  say: (line: string) => void,
  signal: AbortSignal,
): Promise<Indexer> {
  signal.throwIfAborted();
  const folders = startFolders(options, say);
  const sources = startSources(options.dataDir, options.exclude, options.sources);

  /** A git repository hides a folder of its name. */
  function foldersOf(tenant: string, taken: { name: string }[]): Tracking[] {
    if (tenant !== defaultTenant) return [];
    return folders.tracked().filter(({ listing }) => !taken.some(({ name }) => name === listing.name));
  }

  function served(tenant: string): Served[] {
    const fromGit = sources.served(tenant);
    const taken = fromGit.map(({ repository }) => repository);
    return [...foldersOf(tenant, taken).map((folder) => folder.served()), ...fromGit];
  }

  async function close(): Promise<void> {
    signal.removeEventListener("abort", close);
    await Promise.all([folders.close(), sources.close()]);
  }

  signal.addEventListener("abort", close);
  return {
    of: (tenant) => createIndex(() => served(tenant)),
    indexing: {
      ...sources.indexing,
      excludeFromFolders: async (exclusions) => folders.exclude(exclusions),
      async status({ tenant }) {
        const fromGit = await sources.indexing.status({ tenant });
        return [...foldersOf(tenant, fromGit).map((folder) => folder.status()), ...fromGit];
      },
    },
    settled: async () => void (await Promise.all([folders.settled(), sources.settled()])),
    close,
  };
}
