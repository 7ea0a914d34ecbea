import type { Definition } from "#proto/repositories";
import type { DefinitionCandidate } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import { liesUnder, type Resolved } from "../imports/resolve.ts";
import { keywords, namesIn, partsOf } from "../names.ts";
import type { Scope } from "../scope/scope.ts";

const most = { definitions: 60, offered: 4 };
/** How likely a name is to be the one being typed, against one that is merely defined somewhere. */
const odds = { unusedImport: 60, imported: 12, ofReceiver: 40, inImportedFile: 2, misplaced: 0.15 };
const rivalOdds = { shown: 12, inFile: 3, keyword: 12 };
/** The odds of a name that neither the file nor the index knows, by the number of characters typed. */
const strangerOdds = [0, 20, 2, 1, 0.7, 0.5];
/** So rare a start is worth a few tokens, whatever else it could become. */
const rare = { leastChars: 3, mostNames: 2, value: 0.12 };

function oddsOf(definition: Definition, cursor: Cursor, imports: Resolved[], types: string[]): number {
  const { name, container, path } = definition;
  const { receiver } = cursor;
  const through = imports.filter((entry) => entry.paths.includes(path) || liesUnder(path, entry.ending));
  if (receiver !== undefined) {
    const isModule = through.some(({ local }) => local === receiver) || liesUnder(path, receiver);
    if (container ? types.includes(container) : isModule) return odds.ofReceiver;
    return (container ? 1 : odds.misplaced) * (through.length > 0 ? odds.inImportedFile : 1);
  }
  if (container) return odds.misplaced;
  if (through.some(({ atCursor, paths }) => atCursor && paths.includes(path))) return odds.ofReceiver;
  if (imports.some((entry) => entry.definition?.name === name && entry.definition.path === path))
    return cursor.uses.get(name) === 1 ? odds.unusedImport : odds.imported;
  return through.length > 0 ? odds.inImportedFile : 1;
}

/** Definitions of the names that the cursor may be in the middle of. `types` are the receiver's. */
export async function findTyped(
  cursor: Cursor,
  scope: Scope,
  imports: Resolved[],
  types: string[],
): Promise<DefinitionCandidate[]> {
  const { typed, receiver } = cursor;
  if (typed === "") return [];
  const query = { startingWith: typed, limit: most.definitions };
  const anywhere = typed.length > 1 ? await scope.findDefinitions(query) : [];
  // The likeliest may be among those that the limit left out.
  const isWhole = typed.length > 1 && anywhere.length < most.definitions / 2;
  const paths = [...new Set(imports.flatMap((entry) => entry.paths))];
  const found = [
    ...imports.flatMap(({ definition }) => (definition?.name.startsWith(typed) ? [definition] : [])),
    ...anywhere,
    ...(isWhole ? [] : await scope.findDefinitions({ ...query, paths })),
    ...(isWhole ? [] : await scope.findDefinitions({ ...query, containers: types })),
  ];

  const nearParts = new Set(namesIn(cursor.above.slice(0, 6).join(" ")).flatMap(partsOf));
  const best = new Map<string, { definition: Definition; weight: number }>();
  for (const definition of found) {
    const echoes = partsOf(definition.name.slice(typed.length)).filter((part) => nearParts.has(part)).length;
    const fit = (1 + echoes) * (scope.speaksLike(definition.path) ? 1 : odds.misplaced);
    const weight = fit * oddsOf(definition, cursor, imports, types);
    if (weight > (best.get(definition.name)?.weight ?? 0)) best.set(definition.name, { definition, weight });
  }

  let total = strangerOdds[typed.length] ?? 1 / typed.length;
  for (const { weight } of best.values()) total += weight;
  const mayBeKeyword = receiver === undefined && [...keywords].some((word) => word.startsWith(typed));
  if (mayBeKeyword) total += rivalOdds.keyword;
  const isRare = !mayBeKeyword && typed.length >= rare.leastChars && best.size <= rare.mostNames;
  // A variable is seldom used on the line that first names it.
  const declared = namesIn(cursor.head).filter((name) => cursor.uses.get(name) === 1);
  for (const name of cursor.uses.keys()) {
    if (name.startsWith(typed) && !best.has(name) && !declared.includes(name))
      total += cursor.shownNames.has(name) ? rivalOdds.shown : rivalOdds.inFile;
  }
  return [...best.values()]
    .sort((a, b) => b.weight - a.weight)
    .slice(0, most.offered)
    .map(({ definition, weight }) => ({
      kind: "definition",
      definition,
      value: Math.max(weight / total, isRare ? rare.value : 0),
      typed: true,
    }));
}
