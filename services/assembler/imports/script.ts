import { type Import, readBindings } from "./import.ts";

const statement =
  /^[ \t]*import\b\s{0,20}(?:type )?(?:([\w$]+)(?:,\s{0,20})?)?(?:\{([^{}]{0,4000})\}|\* ?as ([\w$]+))?\s{0,20}from\s*["']([^"'\n]+)["']/gm;
const call =
  /\b(?:const|let|var|import)\s+(?:([\w$]+)|\{([^{}]{0,4000})\})\s*=\s*(?:require|await\s+import)\(\s*["']([^"'\n]+)["']\s*\)(?:\.([\w$]+))?/g;

/** Aliases for a project's root, as in `@/lib` or `#lib`, are dropped: the rest still ends the file's path. */
const toModule = (specifier: string): string =>
  specifier.replace(/^(?:[@~$]\/|[#@])/, "").replace(/\.(?:[cm]?[jt]sx?|vue|svelte)$/, "");

/** ES modules and CommonJS, in JavaScript and TypeScript. */
export function readScriptImports(text: string): Import[] {
  const imports: Import[] = [];
  for (const [, first, list = "", namespace, specifier = ""] of text.matchAll(statement)) {
    const module = toModule(specifier);
    for (const local of [first, namespace]) if (local) imports.push({ module, local });
    imports.push(...readBindings(list, module));
  }
  for (const [, local, list = "", specifier = "", name] of text.matchAll(call)) {
    const module = toModule(specifier);
    if (local) imports.push(name && name !== "default" ? { module, name, local } : { module, local });
    imports.push(...readBindings(list, module, /:/));
  }
  return imports;
}
