import { findLanguage, type Language } from "#proto/languages/language";
import { limits } from "#proto/limits";
import { toPlainText } from "#proto/text";

/** The text around the cursor: well formed, within `limits`, with LF line ends. */
export type Cursor = { prefix: string; suffix: string; lineEnding: "\n" | "\r\n"; language: Language };

export type EditorText = {
  prefix: string;
  suffix?: string | undefined;
  path?: string | undefined;
  language?: string | undefined;
};

export function readCursor(editor: EditorText): Cursor {
  // Capping comes first, so that nothing else ever reads a minified file whole.
  const prefix = capPrefix(editor.prefix);
  const suffix = capSuffix(editor.suffix ?? "");
  return {
    // A cursor between CR and LF is at the end of its line.
    prefix: toPlainText(suffix.startsWith("\n") ? prefix.replace(/\r$/, "") : prefix),
    suffix: toPlainText(suffix),
    lineEnding: nearestLineEnding(prefix, suffix),
    language: findLanguage(editor.language, editor.path),
  };
}

/** A suggestion with the line ends of the editor's file. */
export function toEditorText(cursor: Pick<Cursor, "lineEnding">, text: string): string {
  return cursor.lineEnding === "\n" ? text : text.replaceAll("\n", cursor.lineEnding);
}

function capPrefix(prefix: string): string {
  if (prefix.length <= limits.prefixChars) return prefix;
  const tail = prefix.slice(-limits.prefixChars - 1);
  const lineStart = tail.indexOf("\n") + 1;
  // Below a minified line, the next line start is so late that cutting there would leave nothing.
  if (lineStart > 0 && lineStart < tail.length / 2) return tail.slice(lineStart);
  return tail.slice(1).replace(/^[\uDC00-\uDFFF]/, "");
}

function capSuffix(suffix: string): string {
  if (suffix.length <= limits.suffixChars) return suffix;
  const head = suffix.slice(0, limits.suffixChars);
  const lineStart = head.lastIndexOf("\n") + 1;
  return lineStart > head.length / 2 ? head.slice(0, lineStart) : head.replace(/[\uD800-\uDBFF]$/, "");
}

function nearestLineEnding(prefix: string, suffix: string): Cursor["lineEnding"] {
  const above = prefix.lastIndexOf("\n");
  const below = suffix.indexOf("\n");
  const before = above >= 0 ? prefix[above - 1] : below === 0 ? prefix.at(-1) : suffix[below - 1];
  return before === "\r" ? "\r\n" : "\n";
}
