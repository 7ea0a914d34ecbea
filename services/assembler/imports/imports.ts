import { readGoImports, readIncludes, readPackageImports, readRustImports } from "./compiled.ts";
import type { Import } from "./import.ts";
import { readPythonImports } from "./python.ts";
import { readScriptImports } from "./script.ts";

export type { Import };

type Reader = (text: string) => Import[];

const mostImports = 200;
const readers: [languages: string[], Reader[]][] = [
  [["javascript", "typescript", "typescriptreact", "vue", "svelte"], [readScriptImports]],
  [["python"], [readPythonImports]],
  [["go"], [readGoImports]],
  [["rust"], [readRustImports]],
  [["unknown"], [readScriptImports, readPythonImports, readGoImports, readRustImports, readIncludes]],
];

/** By patterns and not by a parser: the text is a window of a file that is being changed. */
export function readImports(text: string, language: string): Import[] {
  const chosen = readers.find(([languages]) => languages.includes(language))?.[1];
  return (chosen ?? [readPackageImports, readIncludes]).flatMap((read) => read(text)).slice(0, mostImports);
}
