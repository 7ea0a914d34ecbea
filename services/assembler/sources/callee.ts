import { type DefinitionCandidate, offer } from "../candidate.ts";
import type { Resolved } from "../imports/resolve.ts";
import type { Scope } from "../scope/scope.ts";
import { constructors } from "./members.ts";

const mostDefinitions = 12;
const values = { imported: 0.45, elsewhere: 0.3 };

/** The parameters of the call that the cursor is inside. Of a class, they are its constructor's. */
export async function findCalled(
  callee: string | undefined,
  scope: Scope,
  imports: Resolved[],
): Promise<DefinitionCandidate[]> {
  if (!callee) return [];
  const entry = imports.find(({ local }) => local === callee);
  const namesakes = entry ? [] : await scope.findDefinitions({ names: [callee], limit: mostDefinitions });
  const callable = namesakes.filter(({ kind, path }) => kind !== "value" && scope.speaksLike(path));
  const definition =
    entry?.definition ??
    callable.find(({ path }) => imports.some(({ paths }) => paths.includes(path))) ??
    callable[0];
  if (!definition) return [];
  const value = entry ? values.imported : values.elsewhere / callable.length;
  if (definition.kind !== "class") return [offer(definition, value)];
  const { name, path } = definition;
  const query = { names: [...constructors, name], containers: [name], paths: [path], limit: 1 };
  const makers = await scope.findDefinitions(query);
  return [...makers.map((maker) => offer(maker, value)), offer(definition, 0.9 * value)];
}
