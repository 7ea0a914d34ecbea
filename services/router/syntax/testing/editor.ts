import { type Cursor, readCursor } from "../../cursor/cursor.ts";
import { readSite, type Site } from "../site.ts";
import { createSyntax, type Syntax } from "../syntax.ts";

/** Reads a drawing of the editor, in which █ is the cursor. */
export function cursorAt(editor: string, language = "typescript"): Cursor {
  const [prefix = "", suffix, ...more] = editor.split("█");
  if (suffix === undefined || more.length > 0) throw new Error(`Draw exactly one cursor: ${editor}`);
  return readCursor({ prefix, suffix, language });
}

export const siteAt = (editor: string, language?: string): Site => readSite(cursorAt(editor, language));

/** Its clock stands still, so that a busy machine cannot make a parse run out of time. */
export async function loadedSyntax(...languages: string[]): Promise<Syntax> {
  const syntax = createSyntax(() => 0);
  for (const language of languages) await syntax.load(cursorAt("█", language).language);
  return syntax;
}
