import { createRequire } from "node:module";
import type { Parser } from "web-tree-sitter";
import type { Depths } from "../content/chunks.ts";
import type { LocalDefinition } from "../content/record.ts";
import { findDefinitions } from "./definitions.ts";
import { findDepths } from "./depths.ts";

/**
 * Recovering from errors can take a parser minutes, and so can thousands of Python comments in a row. The budget is
 * in CPU time, so that a busy machine changes nothing.
 */
const parseBudgetMs = (text: string): number => 1_000 + text.length / 400;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then((loaded) => loaded.Parser.init().then(() => loaded));
  const treeSitter = await runtime;
  const file = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`,
  );
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(file));
}

/** Undefined for a text that the parser cannot get through. */
export async function readOutline(
  grammar: string,
  text: string,
  lines: string[],
): Promise<{ depths: Depths; definitions: LocalDefinition[] } | undefined> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  const before = process.cpuUsage();
  const isLate = (): boolean => process.cpuUsage(before).user / 1000 > parseBudgetMs(text);
  const tree = parser.parse(text, null, { progressCallback: isLate });
  if (!tree) {
    // Otherwise the next parse would resume this one.
    parser.reset();
    return undefined;
  }
  try {
    return { depths: findDepths(tree.rootNode, lines), definitions: findDefinitions(tree.rootNode, text) };
  } catch (error) {
    // Nested too deeply for the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    tree.delete();
  }
}
