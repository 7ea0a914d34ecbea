import { expect, test } from "vitest";
import { parseLocation, splitAtCursor } from "./cursor.ts";

test.each([
  ["█a", 1, 1],
  ["█", 1, 1],
  ["a\nb█c\n", 2, 2],
  ["a\r\nbc█\r\nd", 2, 3],
  ["a\rb█", 2, 2],
  ["a\n█", 2, 1],
  ["\t总𐐀█ = 1", 1, 4],
])("%j is line %i, column %i", (editor, line, column) => {
  const { prefix, suffix } = splitAtCursor(editor.replace("█", ""), { line, column });
  expect(`${prefix}█${suffix}`).toBe(editor);
});

test("a place outside the file says where the file or line ends", () => {
  expect(() => splitAtCursor("a\nb", { line: 3, column: 1 })).toThrow("the file ends on line 2");
  expect(() => splitAtCursor("ab\r\nc", { line: 1, column: 4 })).toThrow("line 1 ends at column 3");
});

test("a file's name may hold colons", () => {
  expect(parseLocation("C:\\src\\a.ts:12:5")).toEqual({ file: "C:\\src\\a.ts", line: 12, column: 5 });
});

test.each(["a.ts", "a.ts:3", "a.ts:0:1", "a.ts:1:0", ":1:1", "a.ts:x:1"])(
  "%s is not a location",
  (location) => {
    expect(() => parseLocation(location)).toThrow("Expected FILE:LINE:COLUMN");
  },
);
