import type { Node } from "web-tree-sitter";
import { type Import, isImport, readImports } from "./imports.ts";
import { descend } from "./parser.ts";

/** `receiver` is the first name of the chain that a member belongs to, such as `os` in `os.path.join`. */
export type Use = { name: string; start: number; end: number; receiver: string | undefined };

export type Names = {
  /** What other files could use: functions, types, members, and variables outside functions. */
  defined: Set<string>;
  /** Those, and the parameters, keys and local variables too. */
  bound: Set<string>;
  imports: Import[];
  uses: Use[];
};

const identifier = /identifier(?:_pattern)?$|^(?:constant|name)$/;
const declaring =
  /_(?:definition|declaration|declarator|item|spec|specifier|signature|elem)$|^(?:class|module|method|singleton_method|enum_\w+|enumerator|preproc_(?:function_)?def)$/;
const binding = /parameter|pattern|^(?:pair|for_\w+|catch_clause|named_expression|expression_list)$/;
const member = /^(?:attribute|member_expression|selector_expression|field_expression|field_access)$/;
const functions =
  /^(?:(?:generator_)?function(?:_(?:definition|declaration|expression|item))?|method(?:_definition|_declaration)?|arrow_function|func_literal|lambda)$/;
const fields = ["name", "declarator", "property", "left"];

const fills = (node: Node, parent: Node, field: string): boolean =>
  parent.childForFieldName(field)?.id === node.id;

function isLocal(declaration: Node): boolean {
  // In C a function's name is nested in a declarator, beside its body.
  for (let inner = declaration, outer = inner.parent; outer; inner = outer, outer = outer.parent) {
    if (functions.test(outer.type) && !fills(inner, outer, "declarator")) return true;
  }
  return false;
}

function roleOf(node: Node, parent: Node): "defined" | "bound" | "used" {
  const { type } = parent;
  if (member.test(type)) {
    const above = parent.parent;
    const assigned = above && /^assignment/.test(above.type) && fills(parent, above, "left");
    const isOwn = /^(?:self|this|cls|(?:module\.)?exports|\w+\.prototype)\.[\w$]+$/;
    return assigned && parent.endIndex === node.endIndex && isOwn.test(parent.text) ? "defined" : "used";
  }
  const named = (): boolean => fields.some((field) => fills(node, parent, field));
  if ((declaring.test(type) || type === "assignment") && named()) {
    return /parameter/.test(type) || isLocal(parent) ? "bound" : "defined";
  }
  if (node.type.endsWith("_pattern") || fills(node, parent, "parameter")) return "bound";
  if (!binding.test(type)) return "used";
  if (type === "expression_list")
    return parent.parent && fills(parent, parent.parent, "left") ? "bound" : "used";
  return ["value", "right", "type"].some((field) => fills(node, parent, field)) ? "used" : "bound";
}

export function readNames(root: Node, grammar: string): Names {
  const names: Names = { defined: new Set(), bound: new Set(), imports: [], uses: [] };
  for (const node of descend(root, (node) => !isImport(node))) {
    if (isImport(node)) names.imports.push(...readImports(node, grammar));
    const parent = identifier.test(node.type) && node.childCount === 0 ? node.parent : null;
    if (!parent) continue;
    const { text: name, startIndex: start, endIndex: end } = node;
    const role = roleOf(node, parent);
    if (role === "defined") names.defined.add(name);
    if (role !== "used") {
      names.bound.add(name);
      continue;
    }
    const isMember = member.test(parent.type) && parent.startIndex < start;
    names.uses.push({ name, start, end, receiver: isMember ? /^[\w$]*/.exec(parent.text)?.[0] : undefined });
  }
  return names;
}
