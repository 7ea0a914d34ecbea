import { findLanguage } from "#proto/languages/language";
import type { Definition, DefinitionQuery, Hit, Index, IndexedFile, Repository } from "#proto/repositories";
import { isSecretPath } from "#proto/secrets";
import type { Cursor } from "../cursor.ts";
import { locateByPath, locateByText } from "./own-file.ts";
import { toPlainPath } from "./paths.ts";

/** The index as one request may see it: its repositories, less the stale copy of the file being edited. */
export type Scope = {
  /** Relative to the repository where that is known. */
  ownPath: string | undefined;
  hits: Hit[];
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

const most = { hits: 16, files: 200 };
const families = [
  ["javascript", "typescript", "typescriptreact", "vue", "svelte"],
  ["c", "cpp", "objective-c"],
  ["java", "kotlin", "scala", "groovy"],
];
const familyOf = (id: string): string => families.find((family) => family.includes(id))?.[0] ?? id;

export async function openScope({ index, serving, cursor, identifiers, signal }: Opening): Promise<Scope> {
  const repositories = serving.map(({ name }) => name);
  const own = cursor.path ? await locateByPath(index, serving, cursor.path) : [];
  signal.throwIfAborted();
  const weighted = [...identifiers].map(([name, weight]) => ({ name, weight }));
  const hits =
    weighted.length > 0
      ? await index.search({ repositories, identifiers: weighted, except: own, limit: most.hits })
      : [];
  const ownPath = own[0]?.path ?? (cursor.path ? toPlainPath(cursor.path) : undefined);
  if (own.length === 0) own.push(...locateByText(hits, cursor));
  const isUsable = ({ repository, path }: IndexedFile): boolean =>
    !own.some((file) => file.path === path && file.repository === repository);
  const family = familyOf(cursor.language.id);

  return {
    ownPath: ownPath ?? own[0]?.path,
    hits: hits.filter((hit) => isUsable(hit) && !isSecretPath(hit.path)),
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
