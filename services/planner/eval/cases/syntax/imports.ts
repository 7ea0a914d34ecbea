import type { Node } from "web-tree-sitter";
import { descend } from "./parser.ts";

/** A name that a file takes from a module. `original` differs from `name` under an alias. */
export type Import = { name: string; original: string; module: string };

const importTypes =
  /^(?:(?:future_)?import_(?:from_)?statement|import_declaration|(?:namespace_)?use_declaration|using_directive|preproc_include|package_(?:clause|declaration))$/;
const requiring = /^(?:const|let|var)\s[^=]+=\s*(?:\w+\()?require\(\s*["']([^"']+)/;

export function isImport(node: Node): boolean {
  const { type } = node;
  if (type === "export_statement") return node.childForFieldName("source") !== null;
  if (type === "lexical_declaration" || type === "variable_declaration") return requiring.test(node.text);
  return importTypes.test(type);
}

function pythonImports(node: Node): Import[] {
  const from = node.childForFieldName("module_name")?.text;
  return node.childrenForFieldName("name").flatMap((item) => {
    if (!item) return [];
    const original = (item.childForFieldName("name") ?? item).text;
    const name = item.childForFieldName("alias")?.text ?? original.replace(/\..*/, "");
    return [{ name, original, module: from ?? original }];
  });
}

/** Of an `import` or a `require` in JavaScript and its relatives, or an `import` in Python. */
export function readImports(node: Node, grammar: string): Import[] {
  if (grammar === "python") return pythonImports(node);
  const module = node.childForFieldName("source")?.text.slice(1, -1) ?? requiring.exec(node.text)?.[1];
  if (module === undefined) return [];
  return [...descend(node)]
    .filter(({ type }) => type === "identifier" || type === "shorthand_property_identifier_pattern")
    .map(({ text, parent }) => {
      const aliased = parent?.type === "import_specifier" || parent?.type === "pair_pattern";
      return { name: text, original: (aliased && parent.firstNamedChild?.text) || text, module };
    })
    .filter(({ name }) => name !== "require");
}
