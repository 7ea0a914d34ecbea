import { findLanguage } from "#proto/languages/language";
import type { Definition, DefinitionQuery, Hit, Index, IndexedFile, Repository } from "#proto/repositories";
import { isSecretPath } from "#proto/secrets";
import type { Cursor } from "../cursor.ts";
import { locateByPath, locateByText } from "./own-file.ts";
import { toPlainPath } from "./paths.ts";

/** The index as one request may see it: its repositories, less the stale copy of the file being edited. */
export type Scope = {
  /** Relative to the repository where that is known. */
  ownPath: string;
  hits: Hit[];
  search(identifiers: Map<string, number>, limit: number): Promise<Hit[]>;
  findDefinitions(query: Omit<DefinitionQuery, "repositories">): Promise<Definition[]>;
  findFiles(endings: string[]): Promise<IndexedFile[]>;
  /** Whether code in the edited file could use what that file defines. */
  speaksLike(path: string): boolean;
};

export type Opening = {
  index: Index;
  serving: Repository[];
  cursor: Cursor;
  /** What to search for, with the weight of each. */
  identifiers: Map<string, number>;
  signal: AbortSignal;
};

const most = { hits: 12, files: 200 };
const families = [
  ["javascript", "typescript", "typescriptreact", "vue", "svelte"],
  ["c", "cpp", "objective-c"],
  ["java", "kotlin", "scala", "groovy"],
];
const familyOf = (id: string): string => families.find((family) => family.includes(id))?.[0] ?? id;

export async function openScope({ index, serving, cursor, identifiers, signal }: Opening): Promise<Scope> {
  const repositories = serving.map(({ name }) => name);
  const own = cursor.path ? await locateByPath(index, serving, cursor.path) : [];
  const search = async (weights: Map<string, number>, limit: number): Promise<Hit[]> => {
    signal.throwIfAborted();
    const weighted = [...weights].map(([name, weight]) => ({ name, weight }));
    return weighted.length > 0
      ? index.search({ repositories, identifiers: weighted, except: own, limit })
      : [];
  };
  const hits = await search(identifiers, most.hits);
  const sent = cursor.path ? toPlainPath(cursor.path) : undefined;
  // A new `lib/index.js` ends like the root's `index.js`. That is reason to leave it out, but not to move there.
  const isNamesake = sent?.includes("/") && !sent.startsWith("/") && !own[0]?.path.includes("/");
  const ownPath = isNamesake ? sent : (own[0]?.path ?? sent);
  if (own.length === 0) own.push(...locateByText(hits, cursor));
  const isUsable = ({ repository, path }: IndexedFile): boolean =>
    !isSecretPath(path) && !own.some((file) => file.path === path && file.repository === repository);
  const family = familyOf(cursor.language.id);

  return {
    ownPath: ownPath ?? own[0]?.path ?? "untitled",
    hits: hits.filter(isUsable),
    search: async (weights, limit) => (await search(weights, limit)).filter(isUsable),
    async findDefinitions(query) {
      signal.throwIfAborted();
      const { names, containers, paths } = query;
      if ([names, containers, paths].some((list) => list?.length === 0)) return [];
      return (await index.findDefinitions({ ...query, repositories })).filter(isUsable);
    },
    async findFiles(endings) {
      signal.throwIfAborted();
      if (endings.length === 0) return [];
      return (await index.findFiles({ repositories, endings, limit: most.files })).filter(isUsable);
    },
    speaksLike: (path) => family === "unknown" || familyOf(findLanguage(undefined, path).id) === family,
  };
}
