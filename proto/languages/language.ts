import { knownLanguages, unknownLanguage } from "./known-languages.ts";

export type Language = {
  id: string;
  lineComment?: string;
  blockComment?: readonly [open: string, close: string];
  /** Quotes of strings that end with their line. */
  quotes: readonly string[];
  /** Quotes of strings that may span lines. */
  longQuotes: readonly string[];
  /** Words that close a block, where brackets do not. */
  closingWords?: readonly string[];
  /** Has `/regular expressions/` and `${holes}` in template strings. */
  scriptLiterals?: boolean;
  /** Running text, which has no blocks. */
  prose?: boolean;
  /** The name of its tree-sitter grammar. */
  grammar?: string;
};

const byName = new Map<string, Language>();
const byExtension = new Map<string, Language>();
for (const { names = "", extensions, ...language } of knownLanguages) {
  for (const name of `${language.id} ${names}`.trim().split(" ")) byName.set(name, language);
  for (const extension of extensions.split(" ")) byExtension.set(extension, language);
}

/** From an editor's name for the language, or else from a path or URI. */
export function findLanguage(editorId: string | undefined, path: string | undefined): Language {
  // Vim joins filetypes with dots, the main one first.
  const name = editorId?.toLowerCase().replaceAll(" ", "").split(".")[0] ?? "";
  const named = byName.get(name) ?? byExtension.get(name);
  const fromPath = path === undefined ? undefined : languageOfPath(path);
  // JetBrains calls both TypeScript, and their grammars differ.
  if (named?.id === "typescript" && fromPath?.id === "typescriptreact") return fromPath;
  // Editors say plain text when they lack support for the language.
  if (named?.id === "plaintext") return fromPath ?? unknownLanguage;
  return named ?? fromPath ?? unknownLanguage;
}

function languageOfPath(path: string): Language | undefined {
  const isUri = /^[a-z][\w+.-]+:|\.ipynb#/i.test(path);
  const file = (isUri ? path.replace(/[?#].*/s, "") : path).toLowerCase();
  const name = file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1);
  return byExtension.get(name) ?? byExtension.get(name.slice(name.lastIndexOf(".") + 1));
}
