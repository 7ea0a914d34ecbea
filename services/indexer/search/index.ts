import type { Index, Repository } from "#proto/repositories";
import { byPath, type Snapshot } from "../store/snapshot.ts";
import { type Searched, searchSegments } from "./ranking.ts";

export type Served = { repository: Repository; snapshot: Snapshot | undefined };

function hasEnding(path: string, ending: string): boolean {
  const forms = [path, path.replace(/(?<=[^/])\.[^./]*$/, ""), path.replace(/\.d\.[cm]?ts$/, "")];
  return forms.some((form) => form === ending || form.endsWith(`/${ending}`));
}

/** SQLite takes a negative limit for none. */
const bounded = <Query extends { limit: number }>(query: Query): Query => ({
  ...query,
  limit: Math.min(Math.max(0, Math.floor(query.limit) || 0), 1_000_000),
});

/** Answers from the snapshots that `list` gives at that moment. A query never waits, so none is closed under it. */
export function createIndex(list: () => Served[]): Index {
  function segmentsOf(names: string[]): Searched[][] {
    const served = list();
    return [...new Set(names)].map((repository) => {
      const segments = served.find((each) => each.repository.name === repository)?.snapshot?.segments ?? [];
      return segments.map((segment) => ({ repository, segment }));
    });
  }

  return {
    repositories: async () => list().map(({ repository }) => repository),

    search: async (query) => searchSegments(segmentsOf(query.repositories).flat(), bounded(query)),

    async findDefinitions(asked) {
      const query = bounded(asked);
      const found = segmentsOf(query.repositories).flatMap((segments) =>
        segments
          .flatMap(({ repository, segment }) =>
            segment.definitions(query).map((each) => ({ repository, ...each })),
          )
          .sort(byPath),
      );
      return found.slice(0, query.limit);
    },

    async findFiles(query) {
      const searched = segmentsOf(query.repositories).flat();
      // The first ending's matches come first, and among them the shortest paths.
      const found = query.endings.flatMap((ending) =>
        searched
          .flatMap(({ repository, segment }) =>
            segment.pathsLike(ending).map((path) => ({ repository, path })),
          )
          .filter(({ path }) => hasEnding(path, ending))
          .sort((a, b) => a.path.length - b.path.length || byPath(a, b)),
      );
      const distinct = new Map(found.map((file) => [`${file.repository}\0${file.path}`, file]));
      return [...distinct.values()].slice(0, bounded(query).limit);
    },
  };
}
