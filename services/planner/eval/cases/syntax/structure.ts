import type { Node } from "web-tree-sitter";
import { isImport } from "./imports.ts";
import { descend } from "./parser.ts";

/** Lines counted from 0, both ends included. */
export type Span = { first: number; last: number };

export type Structure = {
  /** Lines with a comment, a docstring, an import, a syntax error or part of a string of several lines. */
  unfit: Set<number>;
  /** For each block, its statements that have their lines to themselves. */
  blocks: Span[][];
  /** It declares types, and nothing that runs. */
  typesOnly: boolean;
};

const block =
  /^(?:module|program|source_file|translation_unit|compilation_unit|(?:statement_)?block|compound_statement|(?:class|constructor)_body|(?:field_)?declaration_list|statement_list|body_statement|then|do)$/;
const string = /^(?:template_string|string|\w*string_literal|text_block|heredoc\w*|jsx_text)$/;
const typeDeclaration = /^(?:export\s+)?(?:declare|interface|type)\b/;

const isComment = (node: Node): boolean => /comment$/.test(node.type);

function spanOf({ startPosition, endPosition }: Node): Span {
  // Some nodes take in the line break that ends them.
  const endsEarlier = endPosition.column === 0 && endPosition.row > startPosition.row;
  return { first: startPosition.row, last: endPosition.row - (endsEarlier ? 1 : 0) };
}

function isUnfit(node: Node): boolean {
  if (isComment(node) || node.isError || isImport(node)) return true;
  if (!string.test(node.type)) return false;
  if (node.type === "jsx_text") return false;
  return node.startPosition.row < node.endPosition.row || node.parent?.type === "expression_statement";
}

export function readStructure(root: Node, lines: string[]): Structure {
  const unfit = new Set<number>();
  const blocks: Span[][] = [];
  const ownsItsLines = (node: Node): boolean => {
    const { startPosition: start, endPosition: end } = node;
    const after = end.column === 0 ? "" : (lines[end.row] ?? "").slice(end.column);
    return (lines[start.row] ?? "").slice(0, start.column).trim() === "" && /^;?\s*(?:$|#|\/\/)/.test(after);
  };
  const statementsOf = (node: Node): Node[] =>
    node.namedChildren.filter((child): child is Node => child !== null && !isComment(child));

  for (const node of descend(root, (node) => !isUnfit(node))) {
    if (isUnfit(node)) {
      const { first, last } = spanOf(node);
      for (let line = first; line <= last; line++) unfit.add(line);
    } else if (block.test(node.type)) {
      const statements = statementsOf(node).filter((child) => !block.test(child.type));
      blocks.push(statements.filter(ownsItsLines).map(spanOf));
    }
  }
  const typesOnly =
    root.type === "program" &&
    statementsOf(root).every((node) => isImport(node) || typeDeclaration.test(node.text));
  return { unfit, blocks, typesOnly };
}
