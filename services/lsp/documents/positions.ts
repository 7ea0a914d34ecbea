export const positionEncodings = ["utf-8", "utf-16", "utf-32"] as const;
export type PositionEncoding = (typeof positionEncodings)[number];

/** The client lists its encodings in order of preference. Every client understands UTF-16. */
export function negotiateEncoding(offered: readonly string[] = []): PositionEncoding {
  const known: readonly string[] = positionEncodings;
  return offered.find((name): name is PositionEncoding => known.includes(name)) ?? "utf-16";
}

function widthOf(codePoint: number, encoding: PositionEncoding): number {
  if (encoding === "utf-32") return 1;
  if (encoding === "utf-16") return codePoint > 0xffff ? 2 : 1;
  if (codePoint < 0x800) return codePoint < 0x80 ? 1 : 2;
  return codePoint > 0xffff ? 4 : 3;
}

/** The index in `line` of a column. One inside a character moves to its start, and one past the end to the end. */
export function indexOfColumn(line: string, column: number, encoding: PositionEncoding): number {
  let index = 0;
  for (let left = column; index < line.length; ) {
    const codePoint = line.codePointAt(index) ?? 0;
    left -= widthOf(codePoint, encoding);
    if (left < 0) break;
    index += codePoint > 0xffff ? 2 : 1;
  }
  return index;
}

/** The column at the end of `text`. */
export function columnAfter(text: string, encoding: PositionEncoding): number {
  let column = 0;
  for (const character of text) column += widthOf(character.codePointAt(0) ?? 0, encoding);
  return column;
}
