import type { Definition } from "#proto/repositories";
import { type DefinitionCandidate, offer } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import { liesUnder, type Resolved } from "../imports/resolve.ts";
import { namesIn, partsOf } from "../names.ts";
import type { Scope } from "../scope/scope.ts";

const most = { definitions: 120, offered: 12, types: 4 };
export const constructors = ["__init__", "constructor", "new"];

/** The types that a variable may have, from its annotation, what it was assigned, or else its name. */
export function guessTypes(
  variable: string | undefined,
  { text, shown, distant, imports }: Cursor,
): string[] {
  if (!variable) return [];
  if (["self", "this", "cls", "super"].includes(variable)) {
    const heading = [...(distant[0] + shown).matchAll(/\bclass \w+(.{0,200})/g)].at(-1)?.[1] ?? "";
    return namesIn(heading).slice(0, most.types);
  }
  const name = variable.replaceAll("$", "\\$");
  const declaration = new RegExp(
    `(?<![\\w$])${name}(?:\\??: ?["'&]?(?:mut |Optional\\[)?| :?= (?:await |new |&)?| \\*?)(?:[a-z_]+\\.)?([A-Z]\\w+)|\\b([A-Z]\\w+)(?:<[^<>\\n]{0,60}>)?[*&]? [*&]?${name} ?[=;,)]`,
    "g",
  );
  const declared = [...text.matchAll(declaration)].map(([, after, before]) => after ?? before ?? "");
  const likeName = /^[A-Z]/.test(variable)
    ? variable
    : partsOf(variable)
        .map((part) => part.charAt(0).toUpperCase() + part.slice(1))
        .join("");
  const types = declared.length > 0 ? [...new Set(declared)].slice(0, most.types) : [likeName];
  return types.map((type) => imports.find(({ local }) => local === type)?.name ?? type);
}

/** Shares `value` among definitions, by how much of each name the code near the cursor already says. */
export function shareAmong(definitions: Definition[], value: number, cursor: Cursor): DefinitionCandidate[] {
  const nearParts = new Set(namesIn([cursor.head, ...cursor.above.slice(0, 6)].join(" ")).flatMap(partsOf));
  const weights = definitions.map(({ name }) => {
    const parts = partsOf(name);
    const echoed = parts.filter((part) => nearParts.has(part)).length / Math.max(1, parts.length);
    return (1 + 4 * echoed) * (cursor.uses.has(name) ? 2 : 1) * (name.startsWith("_") ? 0.3 : 1);
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  // A dozen lines use several of a module's names, so the shares add up to more than one.
  return definitions
    .map((definition, at) => offer(definition, value * Math.sqrt((weights[at] ?? 0) / total)))
    .sort((a, b) => b.value - a.value)
    .slice(0, most.offered);
}

/** What a module that was imported whole defines. */
export async function findExports({ paths, ending }: Resolved, scope: Scope): Promise<Definition[]> {
  // A package that is a folder has no file of its name, but the search shows which files lie in it.
  const inFolder = scope.hits.map(({ path }) => path).filter((path) => liesUnder(path, ending));
  const files = paths.length > 0 ? paths : inFolder.filter(scope.speaksLike);
  const definitions = await scope.findDefinitions({ paths: files, limit: most.definitions });
  return definitions.filter(({ container }) => !container);
}

/** What may follow `receiver.`: the members of its types, or what the module of that name defines. */
export async function findMembers(
  receiver: string,
  types: string[],
  scope: Scope,
  imports: Resolved[],
): Promise<Definition[]> {
  const module = imports.find(({ local, definition }) => local === receiver && !definition);
  if (module) return findExports(module, scope);
  const members = await scope.findDefinitions({ containers: types, limit: most.definitions });
  const usable = members.filter(
    ({ name, path }) => !/^__|^constructor$/.test(name) && scope.speaksLike(path),
  );
  const imported = usable.filter(({ path }) => imports.some(({ definition }) => definition?.path === path));
  return imported.length > 0 ? imported : usable;
}
