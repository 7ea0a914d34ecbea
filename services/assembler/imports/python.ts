import { type Import, lastPart, readBindings } from "./import.ts";

const fromImport = /^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]*(?:\(([^()]{0,4000})\)|((?:\\\n|.)*))/gm;
const plainImport = /^[ \t]*import[ \t]([\w., \t]+)(?:#.*)?$/gm;

function toModule(dotted: string): string {
  const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
  const start = dots === 1 ? "./" : "../".repeat(Math.max(0, dots - 1));
  return (start + dotted.slice(dots).replaceAll(".", "/")).replace(/\/$/, "");
}

export function readPythonImports(text: string): Import[] {
  const imports: Import[] = [];
  for (const [, dotted = "", enclosed, bare = ""] of text.matchAll(fromImport)) {
    if (dotted === "__future__") continue;
    imports.push(...readBindings(enclosed ?? bare.replaceAll("\\\n", " "), toModule(dotted)));
  }
  for (const [, list = ""] of text.matchAll(plainImport)) {
    for (const entry of list.split(",")) {
      const [dotted, , alias] = entry.trim().split(/\s+/);
      if (dotted) imports.push({ module: toModule(dotted), local: alias ?? lastPart(toModule(dotted)) });
    }
  }
  return imports;
}
