import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import type { Language as Grammar, Node, Parser } from "web-tree-sitter";

/** Recovering from errors can take a parser far longer than a keystroke may. */
const parseBudgetMs = 2;

export type Grammars = {
  /** Never rejects: a grammar that cannot be loaded leaves its language to the indentation rules. */
  load(name: string): Promise<void>;
  /** Undefined when the parse runs out of time, or the grammar is not here yet. It is then fetched for later. */
  inspect<T>(name: string, source: string, read: (root: Node) => T): T | undefined;
};

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;

async function startRuntime(): Promise<typeof import("web-tree-sitter")> {
  // V8 would optimise the grammars' huge functions in the background. That takes seconds of CPU from the
  // model's threads and up to 350 MB, and parses of a few lines are no faster for it.
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init();
  return treeSitter;
}

async function loadParser(name: string): Promise<Parser> {
  runtime ??= startRuntime();
  const treeSitter = await runtime;
  const file = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
  );
  const grammar: Grammar = await treeSitter.Language.load(file);
  const parser = new treeSitter.Parser().setLanguage(grammar);
  // Functions are compiled when first called, which should not be during a request.
  parser.parse("f(a, 'b') { x = [1]; } if (")?.delete();
  return parser;
}

/** `now` is a clock in milliseconds. */
export function createGrammars(now: () => number): Grammars {
  const loads = new Map<string, Promise<void>>();
  const parsers = new Map<string, Parser>();

  function load(name: string): Promise<void> {
    const loading =
      loads.get(name) ??
      loadParser(name).then(
        (parser) => void parsers.set(name, parser),
        () => {},
      );
    loads.set(name, loading);
    return loading;
  }

  function inspect<T>(name: string, source: string, read: (root: Node) => T): T | undefined {
    const parser = parsers.get(name);
    if (!parser) {
      if (!loads.has(name)) setImmediate(load, name);
      return undefined;
    }
    const deadline = now() + parseBudgetMs;
    const tree = parser.parse(source, null, { progressCallback: () => now() > deadline });
    if (!tree) {
      // Otherwise the next parse would resume this one.
      parser.reset();
      return undefined;
    }
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
  return { load, inspect };
}
