import { type DefinitionCandidate, offer } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import type { Resolved } from "../imports/resolve.ts";
import { wordsIn } from "../names.ts";
import type { Scope } from "../scope/scope.ts";
import { constructors, findExports, shareAmong } from "./members.ts";

const most = { modules: 3, classes: 2, members: 120 };
/** A name that is imported and not yet used is about to be. */
const values = { unused: 0.6, unusedInWindow: 0.2, near: 0.09, other: 0.18, maker: 0.4, ofClass: 0.3 };

function valueImports(imports: Resolved[], cursor: Cursor): { entry: Resolved; value: number }[] {
  const near = new Set(wordsIn([cursor.head, ...cursor.above].join(" ")));
  const isUnused = ({ local, module }: Resolved): boolean => {
    const inOwnStatement = 1 + wordsIn(module).filter((word) => word === local).length;
    return local !== undefined && (cursor.uses.get(local) ?? 0) <= inOwnStatement;
  };
  const unused = imports.filter(isUnused).length;
  const other = values.other / Math.sqrt(imports.length);
  const worthOf = (entry: Resolved): number => {
    if (entry.atCursor) return values.unused;
    if (isUnused(entry)) return (cursor.partial ? values.unusedInWindow : values.unused) / Math.sqrt(unused);
    return entry.local && near.has(entry.local) ? Math.max(values.near, other) : other;
  };
  return imports.map((entry) => ({ entry, value: worthOf(entry) })).sort((a, b) => b.value - a.value);
}

/** The signatures and types of what the file imports, with the members of the likeliest classes. */
export async function findImported(
  cursor: Cursor,
  scope: Scope,
  imports: Resolved[],
): Promise<DefinitionCandidate[]> {
  const ours = imports.filter(
    ({ definition, paths }) => definition || paths.length > 0 || cursor.language.id === "go",
  );
  const valued = valueImports(ours, cursor);
  const named = valued.flatMap(({ entry, value }) =>
    entry.definition ? [offer(entry.definition, value)] : [],
  );
  const candidates = [...named];

  const isModule = ({ definition, name, paths }: Resolved): boolean =>
    !definition && (!name || paths.some((path) => path.includes(`${name}.`)));
  for (const { entry, value } of valued.filter(({ entry }) => isModule(entry)).slice(0, most.modules))
    candidates.push(...shareAmong(await findExports(entry, scope), value, cursor));

  for (const { definition, value } of named
    .filter(({ definition }) => definition.kind === "class")
    .slice(0, most.classes)) {
    const { name, path } = definition;
    const members = await scope.findDefinitions({ containers: [name], paths: [path], limit: most.members });
    const maker = members.find((member) => constructors.includes(member.name));
    if (maker) candidates.push(offer(maker, values.maker * value));
    candidates.push(
      ...shareAmong(
        members.filter((member) => member !== maker),
        values.ofClass * value,
        cursor,
      ),
    );
  }
  return candidates;
}
