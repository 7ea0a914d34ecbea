import { findLanguage } from "#proto/languages/language";
import type { SourceFile } from "./authored.ts";
import { isStandardName } from "./standard-names.ts";
import { type Names, readNames, type Use } from "./syntax/names.ts";
import { inspect } from "./syntax/parser.ts";

/** A use of a name that only other files define, and that the lines above it do not show. */
export type ForeignUse = Pick<Use, "start" | "end"> & { definedIn: string[] };

const visibleLines = 40;
/** A name that more files define is a convention, and says nothing of any one of them. */
const maxDefiners = 4;
const scripts = new Set(["javascript", "typescript", "tsx"]);

const isCompound = (name: string): boolean =>
  /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]|[A-Z]{2}[a-z]{2}/.test(name);

function grammarFamily(path: string): string | undefined {
  const { grammar } = findLanguage(undefined, path);
  return grammar && scripts.has(grammar) ? "javascript" : grammar;
}

/** The names by which Python can import the repository's own code: what no package encloses. */
function pythonRoots(repository: string, paths: string[]): Set<string> {
  const all = new Set(paths);
  const rootOf = (path: string): string => {
    const parts = path.replace(/\.py$/, "").split("/");
    const depth = parts.findIndex((_, at) => all.has([...parts.slice(0, at), "__init__.py"].join("/")));
    if (depth === 0) return repository.replace(/^.*[\\/]/, "").replaceAll("-", "_");
    return (depth > 0 ? parts[depth - 1] : parts[parts[0] === "src" ? 1 : 0]) ?? "";
  };
  return new Set(paths.filter((path) => path.endsWith(".py")).map(rootOf));
}

function standsAbove(text: string, { name, start }: Use): boolean {
  let from = start;
  for (let lines = 0; lines < visibleLines && from > 0; lines++) from = text.lastIndexOf("\n", from - 1);
  return text
    .slice(Math.max(from, 0), start)
    .split(/[^\p{L}\p{N}_$]+/u)
    .includes(name);
}

/**
 * Finds a file's foreign uses, from the source alone. A name counts if the file imports it from the repository, or
 * if it is too distinctive to be anyone else's and is not reached through another package.
 */
export function createForeignFinder(
  repository: string,
  files: SourceFile[],
): (file: SourceFile, within: { start: number; end: number }) => Promise<ForeignUse[]> {
  const roots = pythonRoots(
    repository,
    files.map(({ path }) => path),
  );
  const isOwnModule = (module: string, family: string): boolean =>
    family === "python"
      ? module.startsWith(".") || roots.has(module.replace(/\..*/, ""))
      : /^(?:\.|#|[@~]\/|src\/)/.test(module);

  const namesOf = ({ path, text }: SourceFile): Promise<Names> => {
    const { grammar = "" } = findLanguage(undefined, path);
    return inspect(grammar, text, (root) => readNames(root, grammar));
  };
  // Only files that mention a name are parsed, which spares most of a large repository.
  const definitions = new Map<string, Set<string>>();
  const definers = new Map<string, string[]>();
  async function findDefiners(name: string, family: string): Promise<string[]> {
    const known = definers.get(`${family} ${name}`);
    if (known) return known;
    const paths: string[] = [];
    for (const file of files) {
      if (!file.text.includes(name) || grammarFamily(file.path) !== family) continue;
      const defined = definitions.get(file.path) ?? (await namesOf(file)).defined;
      definitions.set(file.path, defined);
      if (defined.has(name) && paths.push(file.path) > maxDefiners) break;
    }
    definers.set(`${family} ${name}`, paths);
    return paths;
  }

  return async (file, within) => {
    const family = grammarFamily(file.path);
    if (!family) return [];
    const { bound, imports, uses } = await namesOf(file);
    const imported = new Map(imports.map((item) => [item.name, item]));
    const readsImports = family === "python" || family === "javascript";
    const nameToFind = ({ name, receiver }: Use): string | undefined => {
      const origin = imported.get(receiver ?? name);
      if (origin && !isOwnModule(origin.module, family)) return undefined;
      if (origin && receiver === undefined) return origin.original;
      if (isStandardName(name)) return undefined;
      // Where imports are explicit, a bare name that was not imported is the language's own.
      if (readsImports && receiver === undefined) return undefined;
      return isCompound(name) ? name : undefined;
    };
    const found: ForeignUse[] = [];
    for (const use of uses) {
      if (use.end <= within.start || use.start >= within.end || bound.has(use.name)) continue;
      const name = nameToFind(use);
      if (!name || standsAbove(file.text, use)) continue;
      const definedIn = await findDefiners(name, family);
      if (definedIn.length > 0 && definedIn.length <= maxDefiners) {
        found.push({ start: use.start, end: use.end, definedIn });
      }
    }
    return found;
  };
}
