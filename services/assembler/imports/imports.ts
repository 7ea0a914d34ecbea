import { readGoImports, readIncludes, readPackageImports, readRustImports } from "./compiled.ts";
import type { Import } from "./import.ts";
import { readPythonImports } from "./python.ts";
import { readScriptImports } from "./script.ts";

export type { Import };

type Reader = (text: string) => Import[];

/** Stands in for the name to come, so that an unfinished statement is read too. */
const cursorMark = "__cursor__";
const mostImports = 200;
const readers: [languages: string[], Reader[]][] = [
  [["javascript", "typescript", "typescriptreact", "vue", "svelte"], [readScriptImports]],
  [["python"], [readPythonImports]],
  [["go"], [readGoImports]],
  [["rust"], [readRustImports]],
  [["unknown"], [readScriptImports, readPythonImports, readGoImports, readRustImports, readIncludes]],
];

/** By patterns and not by a parser: the text is a window of a file that is being changed. */
export function readImports(
  { before, after }: { before: string; after: string },
  language: string,
): Import[] {
  const text = before + (/(?:import|[,({])\s+$|[,({]$/.test(before.slice(-100)) ? cursorMark : "") + after;
  const chosen = readers.find(([languages]) => languages.includes(language))?.[1];
  return (chosen ?? [readPackageImports, readIncludes])
    .flatMap((read) => read(text))
    .slice(0, mostImports)
    .map((entry) => (entry.name?.includes(cursorMark) ? { module: entry.module, atCursor: true } : entry));
}
