import type { Language } from "#proto/languages/language";
import type { Depths } from "./chunks.ts";
import type { LocalDefinition } from "./record.ts";

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** For languages with no grammar. A line after a blank one is the better place to cut. */
export function depthsByIndentation(lines: string[], { closingWords = [] }: Language): Depths {
  return lines.map((line, index) => {
    const [first] = /^(?:\w+|\S)/.exec(line.trimStart()) ?? [];
    if (first === undefined || ")]}{".includes(first) || closingWords.includes(first))
      return Number.POSITIVE_INFINITY;
    return indentOf(line) + (lines[index - 1]?.trim() ? 0.5 : 0);
  });
}

const keywords: [LocalDefinition["kind"], string][] = [
  ["function", "fun func function fn def defp defmacro sub rpc"],
  ["class", "class object struct module defmodule contract actor service"],
  ["type", "interface trait protocol enum type typealias message"],
  ["value", "val var let const"],
];
const kinds = new Map(keywords.flatMap(([kind, words]) => words.split(" ").map((word) => [word, kind])));
const modifiers =
  "export|default|pub|public|private|protected|internal|open|abstract|final|static|override|async|suspend|inline|data|sealed|case|local|const|enum";
const declaration = new RegExp(
  `^\\s*(?:(?:${modifiers}) +){0,4}(${[...kinds.keys()].join("|")}) +(?:<[^>]*> *)?(?:([\\w.]+)[.:](?=\\w))?([\\p{L}_][\\p{L}\\p{N}_]*)`,
  "u",
);
const shellFunction = /^()()([\w-]+) *\(\) *\{/;

/** Declarations that start with a keyword, outside any function. */
export function definitionsByIndentation(lines: string[], language: Language): LocalDefinition[] {
  if (!language.lineComment || /^(?:yaml|toml|json|latex|scss)$/.test(language.id)) return [];
  const definitions: LocalDefinition[] = [];
  const open: { indent: number; container: string | undefined }[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.length > 400 || /^\s*\{?$/.test(line)) continue;
    const indent = indentOf(line);
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const outer = open.at(-1);
    const [, keyword = "", owner, name] = declaration.exec(line) ?? shellFunction.exec(line) ?? [];
    const kind = kinds.get(keyword) ?? "function";
    const isVisible = name !== undefined && (!outer || outer.container !== undefined);
    open.push({ indent, container: isVisible && (kind === "class" || kind === "type") ? name : undefined });
    if (!isVisible) continue;
    const signature = line.trim().replace(/\s*(?:\{|\bdo)$/, "");
    definitions.push({ name, kind, container: owner || outer?.container, line: index + 1, signature });
  }
  return definitions;
}
