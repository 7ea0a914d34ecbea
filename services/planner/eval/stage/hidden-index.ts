import type { Index, IndexedFile } from "#proto/repositories";
import type { Stretch } from "../case.ts";

/** The stretch's own repository, less the files that hold its targets. A public set has none. */
export function hideTargets(index: Index, { source, hidden }: Pick<Stretch, "source" | "hidden">): Index {
  const paths = new Set(hidden);

  /** Asks for more until the limit is filled, so that hidden files take no other file's place. */
  async function visible<Query extends { repositories: string[]; limit: number }, Found extends IndexedFile>(
    query: Query,
    find: (query: Query) => Promise<Found[]>,
  ): Promise<Found[]> {
    if (!query.repositories.includes(source)) return [];
    for (let limit = query.limit; ; limit *= 2) {
      const found = await find({ ...query, repositories: [source], limit });
      const shown = found.filter(({ path }) => !paths.has(path));
      if (shown.length >= query.limit || found.length < limit) return shown.slice(0, query.limit);
    }
  }

  const except = hidden.map((path) => ({ repository: source, path }));
  return {
    repositories: async () => (await index.repositories()).filter(({ name }) => name === source),
    search: (query) =>
      visible({ ...query, except: [...(query.except ?? []), ...except] }, (wider) => index.search(wider)),
    findDefinitions: (query) => visible(query, (wider) => index.findDefinitions(wider)),
    findFiles: (query) => visible(query, (wider) => index.findFiles(wider)),
  };
}
