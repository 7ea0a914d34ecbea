import { findLanguage, type Language } from "#proto/languages/language";
import type { SourceFile } from "./authored.ts";
import { inspect } from "./syntax/parser.ts";
import { readStructure, type Span } from "./syntax/structure.ts";
import { guessStructure } from "./syntax/unparsed.ts";

/** `start` and `end` are offsets in the file, inside the line's white space. */
export type Line = { start: number; end: number; isCode: boolean; isUnfit: boolean };

export type Outline = SourceFile & { language: Language; lines: Line[]; blocks: Span[][] };

/** A longer line is more often data than code, and outruns a one-line answer's tokens. */
const maxLineChars = 140;

/** Whether there is more to type than punctuation and the words that close a block. */
export function hasSubstance(text: string, language: Language): boolean {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.some((word) => !language.closingWords?.includes(word));
}

export async function readOutline(file: SourceFile): Promise<Outline> {
  const language = findLanguage(undefined, file.path);
  const texts = file.text.split("\n");
  const { unfit, blocks, typesOnly } = language.grammar
    ? await inspect(language.grammar, file.text, (root) => readStructure(root, texts))
    : guessStructure(texts, language);

  let offset = 0;
  const lines = texts.map((text, index): Line => {
    const start = offset + text.length - text.trimStart().length;
    const end = start + text.trim().length;
    offset += text.length + 1;
    // The first line has no prefix to continue.
    const isUnfit = typesOnly || index === 0 || unfit.has(index) || end - start > maxLineChars;
    return { start, end, isUnfit, isCode: !isUnfit && hasSubstance(text, language) };
  });
  return { ...file, language, lines, blocks };
}
