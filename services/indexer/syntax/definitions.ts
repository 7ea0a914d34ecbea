import type { Node } from "web-tree-sitter";
import type { LocalDefinition } from "../content/record.ts";
import { visitAssignment, visitConstructor, visitValue } from "./assignments.ts";
import { declaredNames, field, splitName, typeNameIn, unwrapDeclarator } from "./names.ts";
import { declarationKinds, scopes, variables, wrappers } from "./node-types.ts";
import { readSignature } from "./signature.ts";

type Kind = LocalDefinition["kind"];

/** `statement` is where the signature starts, such as the `export` round a function. */
export type Place = { statement: Node; container: string | undefined };

export type Walk = {
  define(name: string, kind: Kind, place: Place, body?: Node | null): void;
  /** Visits the children of a body. Function bodies are never entered, so locals are never seen. */
  enter(body: Node | null, container: string | undefined): void;
};

/** Go and TypeScript give a type's members in its value, where other languages have a body. */
function bodyOf(node: Node): Node | null {
  const body = field(node, "body");
  if (body) return body;
  const value = node.type === "type_spec" ? field(node, "type") : field(node, "value");
  if (value?.type === "struct_type") return value.firstNamedChild;
  return value && /^(?:object|interface)_type$/.test(value.type) ? value : null;
}

function visitDeclaration(walk: Walk, node: Node, kind: Kind, place: Place): void {
  const body = bodyOf(node);
  // TypeScript's `declare module "x"` has the node type of Ruby's modules.
  if (node.type === "module" && body?.type === "statement_block")
    return void walk.enter(body, place.container);
  // `struct point p;` only mentions the type.
  if (node.type.endsWith("_specifier") && !body) return;
  const declarator = field(node, "declarator");
  const named = splitName((declarator ? unwrapDeclarator(declarator).name : field(node, "name"))?.text);
  if (named) {
    const container = typeNameIn(field(node, "receiver")) ?? named.owner ?? place.container;
    walk.define(named.name, kind, { ...place, container }, body);
  }
  if (kind === "class" || kind === "type") walk.enter(body, named?.name ?? place.container);
  else if (place.container && /^(?:constructor|__init__|__post_init__)$/.test(named?.name ?? ""))
    visitConstructor(walk, node, place.container);
}

function visitVariables(walk: Walk, node: Node, place: Place): void {
  const type = field(node, "type");
  const names = declaredNames(node);
  const isAlias = node.type === "type_definition";
  for (const { name, isFunction } of names) {
    if (!splitName(name.text)) continue;
    if (isAlias) walk.define(name.text, "type", place);
    else if (isFunction) walk.define(name.text, "function", place);
    else visitValue(walk, name.text, field(node, "value"), place);
  }
  if (!type?.type.endsWith("_specifier")) return;
  if (isAlias) walk.enter(field(type, "body"), names[0]?.name.text);
  else visit(walk, type, { ...place, statement: type });
}

function visit(walk: Walk, node: Node, place: Place): void {
  const { type } = node;
  const kind = declarationKinds.get(type);
  if (kind) visitDeclaration(walk, node, kind, place);
  else if (variables.has(type)) visitVariables(walk, node, place);
  else if (type === "assignment" || type === "assignment_expression") visitAssignment(walk, node, place);
  else if (type === "impl_item") walk.enter(field(node, "body"), typeNameIn(field(node, "type")));
  else if (type === "property_identifier") walk.define(node.text, "value", place);
  else if (type === "type_alias_statement") {
    const name = field(node, "left")?.text.replace(/\[.*/s, "");
    if (name) walk.define(name, "type", place);
  } else if (wrappers.has(type)) {
    const children = node.namedChildren;
    // Each member of a group such as Go's `const (...)` stands alone.
    const isGroup = node.lastChild?.type === ")";
    for (const child of children) visit(walk, child, isGroup ? { ...place, statement: child } : place);
  } else if (scopes.has(type)) {
    if (!field(node, "condition")?.text.startsWith("__name__")) walk.enter(node, place.container);
  } else if (type === "pair" || type === "shorthand_property_identifier") {
    const named = splitName((field(node, "key") ?? node).text);
    if (named && place.container) visitValue(walk, named.name, field(node, "value"), place);
  }
}

/** What other files could use, in the order of their lines. */
export function findDefinitions(root: Node, source: string): LocalDefinition[] {
  const found: LocalDefinition[] = [];
  const values = new Set<string>();
  const walk: Walk = {
    define(name, kind, { statement, container }, body) {
      // A value is defined by its first assignment. A function may have overloads.
      if (kind === "value" && values.has(`${container}.${name}`)) return;
      values.add(`${container}.${name}`);
      const mayBeWhole = kind === "type" || kind === "value";
      found.push({ name, kind, container, ...readSignature(source, statement, { body, mayBeWhole }) });
    },
    enter(body, container) {
      for (const statement of body?.namedChildren ?? []) visit(walk, statement, { statement, container });
    },
  };
  walk.enter(root, undefined);
  return found.sort((a, b) => a.line - b.line);
}
