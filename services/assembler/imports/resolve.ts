import { posix } from "node:path";
import type { Definition } from "#proto/repositories";
import { endsInPath, sharedFolders, withoutExtension } from "../scope/paths.ts";
import type { Scope } from "../scope/scope.ts";
import { type Import, lastPart } from "./import.ts";

/** An import with the files that it may mean, and the definition of its name where one was found. */
export type Resolved = Import & { ending: string; paths: string[]; definition: Definition | undefined };

const folderModules = ["index", "__init__", "mod"];
const mostDefinitions = 300;

function toEnding(module: string, ownPath: string): string {
  const joined = module.startsWith(".") ? posix.join(posix.dirname(ownPath), module) : module;
  return joined.replace(/^(?:\.{0,2}(?:\/|$))+|\/$/g, "");
}

/** The repository's root may lie inside the package, so the module's first part may be missing from paths. */
function spellings(ending: string): string[] {
  const inner = ending.includes("/") ? [ending.slice(ending.indexOf("/") + 1)] : [];
  return [ending, ...inner].flatMap((stem) => [stem, ...folderModules.map((file) => posix.join(stem, file))]);
}

/** Whether a file lies in the folder that a module names, as with a Go package or a re-export. */
export function liesUnder(path: string, ending: string): boolean {
  return ending !== "" && `/${withoutExtension(path)}/`.includes(`/${lastPart(ending)}/`);
}

export async function resolveImports(imports: Import[], scope: Scope): Promise<Resolved[]> {
  const { ownPath } = scope;
  const located = imports.map((entry) => {
    const ending = toEnding(entry.module, ownPath);
    // `from shop import prices` may name a module.
    const inner = entry.name && !/\p{Lu}/u.test(entry.name) ? [posix.join(ending, entry.name)] : [];
    return { entry, ending, endings: [...inner, ...spellings(ending)].filter(Boolean) };
  });
  const names = [...new Set(imports.flatMap(({ name, local }) => name ?? local ?? []))];
  const files = await scope.findFiles([...new Set(located.flatMap(({ endings }) => endings))]);
  const byLastPart = new Map<string, string[]>();
  for (const { path } of files.filter((file) => scope.speaksLike(file.path))) {
    for (const key of new Set([lastPart(path), lastPart(withoutExtension(path))]))
      byLastPart.set(key, [...(byLastPart.get(key) ?? []), path]);
  }
  const nearestFirst = (a: string, b: string): number =>
    sharedFolders(b, ownPath) - sharedFolders(a, ownPath) || a.length - b.length;
  const filesAt = (ending: string): string[] =>
    (byLastPart.get(lastPart(ending)) ?? [])
      .filter((path) => endsInPath(path, ending) || endsInPath(withoutExtension(path), ending))
      .sort(nearestFirst);

  const definitions = (await scope.findDefinitions({ names, limit: mostDefinitions }))
    .filter(({ container, path }) => !container && scope.speaksLike(path))
    .sort((a, b) => nearestFirst(a.path, b.path));
  return located.map(({ entry, ending, endings }) => {
    const paths = (endings.map(filesAt).find((found) => found.length > 0) ?? []).slice(0, 1);
    const named = definitions.filter(({ name }) => name === (entry.name ?? entry.local));
    const isOurs = paths.length > 0 || entry.module.startsWith(".");
    const definition =
      named.find(({ path }) => paths.includes(path)) ??
      (entry.name
        ? (named.find(({ path }) => liesUnder(path, ending)) ?? (isOurs ? named[0] : undefined))
        : undefined);
    return { ...entry, ending, paths, definition };
  });
}
