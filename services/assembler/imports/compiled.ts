import { type Import, lastPart, readBindings } from "./import.ts";

export function readGoImports(text: string): Import[] {
  return [...text.matchAll(/^import[ \t]*(\([^()]{0,4000}\)|.*)/gm)].flatMap(([, list = ""]) =>
    [...list.matchAll(/(?:(\b\w+|\.)[ \t]+)?"([^"\n]+)"/g)].flatMap(([, alias, path = ""]): Import[] => {
      const module = path.replace(/\/v\d+$/, "");
      if (alias === "_") return [];
      return [alias === "." ? { module } : { module, local: alias ?? lastPart(module) }];
    }),
  );
}

/** `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`. */
function flattenTree(tree: string): string[] {
  const open: string[] = [];
  const paths: string[] = [];
  for (const [, text = "", end] of `${tree},`.matchAll(/([^{},]*)([{},])/g)) {
    if (end === "{") open.push(text.trim());
    else if (text.trim()) paths.push(open.join("") + text.trim());
    if (end === "}") open.pop();
  }
  return paths;
}

function readQualified(path: string): Import[] {
  const cut = path.lastIndexOf("/");
  return readBindings(path.slice(cut + 1), cut < 0 ? "." : path.slice(0, cut));
}

export function readRustImports(text: string): Import[] {
  return [...text.matchAll(/^[ \t]*(?:pub(?:\(\w+\))? )?(?:use ([^;]{1,2000})|mod (\w+));/gm)]
    .flatMap(([, tree, module = ""]) => (tree ? flattenTree(tree) : [module]))
    .map((path) => path.replace(/^(?:(?:crate|self|super)::)+|::self$/g, "").replaceAll("::", "/"))
    .flatMap(readQualified);
}

/** Java, Kotlin, Scala, C# and PHP name what they import by its package. */
export function readPackageImports(text: string): Import[] {
  const statement =
    /^(import|using|use) (?:static |function )?([\w.\\]+(?:\*|\{[^{}\n]*\}| as \w+)?);?[ \t]*$/gm;
  return [...text.matchAll(statement)].flatMap(([, word, path = ""]) => {
    const slashed = path.replace(/[.\\]/g, "/");
    return word === "using" ? [{ module: slashed }] : flattenTree(slashed).flatMap(readQualified);
  });
}

/** C's headers, and the like in Ruby, Lua, Dart and shells: a file whose names all come in. */
export function readIncludes(text: string): Import[] {
  const statement =
    /^[ \t]*(?:#[ \t]*(?:include|import)|(?:local (\w+) = )?require(?:_relative|_once)?|import|source)[ \t(]*["'<]([^"'>\n]+)["'>]/gm;
  return [...text.matchAll(statement)].map(([, local, path = ""]) =>
    local ? { module: path.replaceAll(".", "/"), local } : { module: path.replace(/^package:\w+\//, "") },
  );
}
