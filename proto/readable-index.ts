import type { Caller } from "./caller.ts";
import type { IsExcluded } from "./exclusions/exclusions.ts";
import type { Index, IndexedFile, Indexes } from "./repositories.ts";

/**
 * The index as one caller may know it: to them, other repositories and excluded files do not exist.
 * A snapshot may be older than the exclusions, so they are applied here too.
 */
export function readableIndex(indexes: Indexes, caller: Caller, isExcluded?: IsExcluded): Index {
  const index = indexes.of(caller.tenant);
  const mayRead = (name: string): boolean => caller.repositories?.includes(name) ?? true;
  const narrow =
    <Query extends { repositories: string[] }, Found extends IndexedFile>(
      find: (query: Query) => Promise<Found[]>,
    ) =>
    async (query: Query): Promise<Found[]> => {
      const repositories = query.repositories.filter(mayRead);
      if (repositories.length === 0) return [];
      const found = await find({ ...query, repositories });
      if (!isExcluded) return found;
      const paths = new Set(found.map(({ path }) => path));
      for (const path of paths) if (isExcluded({ path })) paths.delete(path);
      return found.filter(({ path }) => paths.has(path));
    };
  return {
    repositories: async () => (await index.repositories()).filter(({ name }) => mayRead(name)),
    search: narrow((query) => index.search(query)),
    findDefinitions: narrow((query) => index.findDefinitions(query)),
    findFiles: narrow((query) => index.findFiles(query)),
  };
}
