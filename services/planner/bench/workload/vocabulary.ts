import type { Random } from "./random.ts";

const mostPieceBytes = 16;

/**
 * A synthetic vocabulary: every byte, then distinct random substrings of real text. It is smaller than `size`
 * only when the text has too few. Text and pieces are bytes, held as latin1 strings.
 */
export function drawVocabulary(bytes: string, size: number, random: Random): string[] {
  const pieces = new Set(Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte)));
  for (let draws = 0; pieces.size < size && draws < 20 * size; draws++) {
    pieces.add(drawSubstring(bytes, 2 + random(mostPieceBytes - 1), random));
  }
  return [...pieces];
}

/** Tails of 1 to 12 bytes. The short ones, such as a lone space, allow the most tokens. */
export function drawTails(bytes: string, count: number, random: Random): string[] {
  return Array.from({ length: count }, () => drawSubstring(bytes, 1 + random(12), random));
}

function drawSubstring(bytes: string, length: number, random: Random): string {
  const start = random(bytes.length - length);
  return bytes.slice(start, start + length);
}
