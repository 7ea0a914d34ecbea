import { indentOf } from "#proto/endings/lines";
import type { Random } from "./random.ts";
import { isCodeLine, type SourceFile } from "./sources.ts";
import { type Cursor, fillsWideWindow, type Stretch } from "./stretch.ts";

/**
 * Types a file's own lines again from a given place, a character at a time. Enter brings the next line's
 * indentation with it. The lines being typed are not in the suffix, so the answer cannot be copied from there.
 */
export function retype(lines: readonly string[], line: number, column: number, count: number): Cursor[] {
  let prefix = [...lines.slice(0, line), lines[line]?.slice(0, column)].join("\n");
  const keys = [...(lines[line] ?? "").slice(column)];
  let next = line + 1;
  while (keys.length < count && next < lines.length) {
    const text = lines[next++] ?? "";
    keys.push(`\n${indentOf(text)}`, ...text.trimStart());
  }
  const suffix = ["", ...lines.slice(next)].join("\n");
  return keys.slice(0, count).map((key) => {
    prefix += key;
    return { prefix, suffix };
  });
}

/** Starts anywhere in a line of code, so that even a short stretch meets Enter at its natural rate. */
export function drawGenerated(sources: SourceFile[], count: number, random: Random): Stretch | undefined {
  const file = sources[random(sources.length)];
  if (!file) return undefined;
  const line = random(file.lines.length);
  const text = file.lines[line] ?? "";
  if (!isCodeLine(text)) return undefined;
  const column = indentOf(text).length + random([...text.trimStart()].length);
  if (!text.slice(0, column).isWellFormed()) return undefined;
  const keystrokes = retype(file.lines, line, column, count);
  if (keystrokes.length < count || !keystrokes.every(fillsWideWindow)) return undefined;
  return { path: file.name, origin: "generated", keystrokes };
}
