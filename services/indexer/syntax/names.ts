import type { Node } from "web-tree-sitter";

export const field = (node: Node | null | undefined, name: string): Node | null =>
  node?.childForFieldName(name) ?? null;

const plainName = /^[#~]?[\p{L}_$][\p{L}\p{M}\p{N}_$]*[?!=]?$/u;

/** `Outer::name` and `Outer.name` give both parts. Computed names and operators give nothing. */
export function splitName(text: string | undefined): { name: string; owner?: string } | undefined {
  if (text === undefined || text.length > 200) return undefined;
  const parts = text
    .replace(/^(["'])(.*)\1$/, "$2")
    .replace(/<.*?>/gs, "")
    .split(/::|\./);
  const [name = "", owner] = [parts.at(-1), parts.at(-2)];
  if (!parts.every((part) => plainName.test(part))) return undefined;
  return owner === undefined ? { name } : { name, owner };
}

/** C nests a name inside its pointers, arrays and parameters. */
export function unwrapDeclarator(declarator: Node): { name: Node; isFunction: boolean } {
  let [name, isFunction] = [declarator, false];
  while (name.type.endsWith("declarator")) {
    if (name.type === "function_declarator") isFunction = true;
    if (name.type === "parenthesized_declarator") isFunction = false;
    const inner = field(name, "declarator") ?? field(name, "name") ?? name.firstNamedChild;
    if (!inner) break;
    name = inner;
  }
  return { name, isFunction };
}

/** The names that a declaration of variables or fields introduces. */
export function declaredNames(node: Node): { name: Node; isFunction: boolean }[] {
  const declarators = node.childrenForFieldName("declarator");
  if (declarators.length > 0) return declarators.map(unwrapDeclarator);
  const named = [...node.childrenForFieldName("name"), ...node.childrenForFieldName("property")];
  const bound = named.flatMap((name) =>
    name.type.endsWith("_pattern")
      ? name.descendantsOfType(["identifier", "shorthand_property_identifier_pattern"])
      : [name],
  );
  // C# and PHP put the names a level or two down.
  const nested = (): Node[] =>
    node.type === "const_element"
      ? node.namedChildren.slice(0, 1)
      : node
          .descendantsOfType(["variable_declarator", "property_element"])
          .flatMap((each) => field(each, "name")?.lastNamedChild ?? field(each, "name") ?? []);
  return (named.length > 0 ? bound : nested()).map((name) => ({ name, isFunction: false }));
}

/** The type that a Go method or a Rust `impl` belongs to. */
export function typeNameIn(node: Node | null): string | undefined {
  return node?.type === "type_identifier" ? node.text : node?.descendantsOfType("type_identifier")[0]?.text;
}
