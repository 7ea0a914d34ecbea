import { indentOf, indentWidth } from "#proto/endings/lines";
import type { Language } from "#proto/languages/language";
import { scanDelimiters } from "./delimiters.ts";
import { opensBlock } from "./indentation.ts";

const longestOutlineChars = 1_000;
const carriesOn = /^\s*(?:[)\]}{]|(?:else|elif|elsif|except|catch|finally|rescue|ensure|when)\b)/;

/** A small program, and the offset in it at which the last of the given lines ends. */
export type Outline = { source: string; end: number };

/**
 * The last of `lines` inside the headers that enclose it, with everything closed again. It parses like the
 * file does at that place, in a fraction of the time, and mistakes elsewhere in the file do not reach it.
 */
export function outline(lines: readonly string[], language: Language): Outline | undefined {
  const kept: string[] = [];
  let depth = Infinity;
  let needsStart = false;
  let openBlocks = 0;
  for (const line of lines.toReversed()) {
    const indent = indentWidth(line);
    if (indent > depth || (indent === depth && !needsStart)) continue;
    kept.unshift(line);
    depth = indent;
    needsStart = carriesOn.test(line);
    if (!needsStart && !line.endsWith("{") && opensBlock(line, { language })) openBlocks++;
  }
  const margin = indentOf(kept[0] ?? "").length;
  const head =
    (language.id === "php" && !kept[0]?.startsWith("<?") ? "<?php\n" : "") +
    kept.map((line) => line.slice(margin)).join("\n");
  if (head.length > longestOutlineChars) return undefined;

  const brackets = scanDelimiters(head, language).open.map(({ closer, at }) =>
    // An initialiser is not whole without its semicolon.
    closer === "}" && head.endsWith("= ", at) ? "};" : closer,
  );
  const words = language.closingWords ? `\n${language.closingWords[0]}`.repeat(openBlocks) : "";
  return { source: `${head}${brackets.reverse().join("")}${words}\n`, end: head.length };
}
