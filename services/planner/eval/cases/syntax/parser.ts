import { createRequire } from "node:module";
import { Language as Grammar, type Node, Parser } from "web-tree-sitter";

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= Parser.init();
  await runtime;
  const file = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  return new Parser().setLanguage(await Grammar.load(file));
}

/** A parse has no time limit, since the cases must not depend on the machine's speed. */
export async function inspect<T>(grammar: string, text: string, read: (root: Node) => T): Promise<T> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const tree = (await loading).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser has no grammar`);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** Parents before children, and without recursion: a long chain of operators is as deep as it is long. */
export function* descend(root: Node, enters: (node: Node) => boolean = () => true): Generator<Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    if (!enters(node)) continue;
    for (const child of node.namedChildren.toReversed()) if (child) stack.push(child);
  }
}
