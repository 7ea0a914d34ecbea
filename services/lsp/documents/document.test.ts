import fc from "fast-check";
import { expect, test } from "vitest";
import { Document } from "./document.ts";
import { type PositionEncoding, positionEncodings } from "./positions.ts";

const open = (text: string, encoding: PositionEncoding): Document =>
  new Document({ uri: "file:///a.py", languageId: "python", version: 1, text }, encoding);

const measures = {
  "utf-8": (text: string) => Buffer.byteLength(text),
  "utf-16": (text: string) => text.length,
  "utf-32": (text: string) => [...text].length,
};

test.each(positionEncodings)("any run of edits in %s leaves the editor's text", (encoding) => {
  const piece = fc.string({ unit: fc.constantFrom("a", "é", "总", "𐐀", "\n", "\r", "\r\n"), maxLength: 8 });
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), piece), { maxLength: 8 });
  const property = fc.property(piece, edits, (initial, steps) => {
    const document = open(initial, encoding);
    let text = initial;
    const offsetOf = (pick: number): number => {
      const units = text.match(/\r\n|./gsu) ?? [];
      return units.slice(0, pick % (units.length + 1)).join("").length;
    };
    const positionOf = (offset: number) => {
      const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
      return { line: lines.length - 1, character: measures[encoding](lines.at(-1) ?? "") };
    };
    for (const [a, b, inserted] of steps) {
      const [start, end] = [Math.min(offsetOf(a), offsetOf(b)), Math.max(offsetOf(a), offsetOf(b))];
      expect(document.positionAt(start)).toEqual(positionOf(start));
      document.change([{ range: { start: positionOf(start), end: positionOf(end) }, text: inserted }]);
      text = text.slice(0, start) + inserted + text.slice(end);
      expect(document.text).toBe(text);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["inside a surrogate pair", "utf-16", 0, 2, 1],
  ["inside a character's bytes", "utf-8", 0, 4, 1],
  ["past the end of a CRLF line", "utf-16", 0, 99, 3],
  ["past the last line", "utf-8", 7, 2, 6],
] as const)("a position %s moves to the nearest place before it", (_, encoding, line, character, offset) => {
  expect(open("a𐐀\r\nb", encoding).offsetAt({ line, character })).toBe(offset);
});

test("a change with no range replaces everything", () => {
  const document = open("old", "utf-16");
  const start = { line: 1, character: 0 };
  document.change([{ text: "a\nc" }, { range: { start, end: start }, text: "b" }]);
  expect(document.text).toBe("a\nbc");
});
