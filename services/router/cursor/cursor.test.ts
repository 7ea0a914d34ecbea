import { expect, it } from "vitest";
import { limits } from "#proto/limits";
import { readCursor, toEditorText } from "./cursor.ts";

it("reads a CRLF file as its LF twin, and answers in CRLF", () => {
  const cursor = readCursor({ prefix: "int f() {\r\n  ", suffix: "\r\n}" });
  expect(cursor).toMatchObject({ prefix: "int f() {\n  ", suffix: "\n}", lineEnding: "\r\n" });
  expect(toEditorText(cursor, "a;\n  b;")).toBe("a;\r\n  b;");
});

it.each([
  ["a", "b\r\nc", "\r\n"],
  ["a\r", "\nb", "\r\n"],
  ["a\r\nb\nc", "", "\n"],
  ["a", "", "\n"],
])("takes the nearest line end of %j and %j", (prefix, suffix, lineEnding) => {
  const cursor = readCursor({ prefix, suffix });
  expect(cursor.lineEnding).toBe(lineEnding);
  expect(cursor.prefix + cursor.suffix).toBe((prefix + suffix).replaceAll("\r", ""));
});

it("repairs half a surrogate pair, drops a byte order mark, and keeps other text as it is", () => {
  expect(readCursor({ prefix: "\udcc1a", suffix: "b\ud801" })).toMatchObject({
    prefix: "\ufffda",
    suffix: "b\ufffd",
  });
  expect(readCursor({ prefix: "\ufeff# 总价 𐐀\ntotal = " }).prefix).toBe("# 总价 𐐀\ntotal = ");
});

it("windows a long file by whole lines", () => {
  const lines = "one line\n".repeat(10_000);
  const { prefix, suffix } = readCursor({ prefix: `${lines}a`, suffix: lines });
  expect(prefix).toBe(`${"one line\n".repeat(2_666)}a`);
  expect(suffix).toBe("one line\n".repeat(888));
});

it("windows one line of 500 KB without splitting a character", () => {
  const line = "𐐀".repeat(125_000);
  const { prefix, suffix } = readCursor({ prefix: `${line}a`, suffix: `a${line}` });
  expect(prefix).toBe(`${"𐐀".repeat(limits.prefixChars / 2 - 1)}a`);
  expect(suffix).toBe(`a${"𐐀".repeat(limits.suffixChars / 2 - 1)}`);
});

it("keeps the end of a minified line above the cursor", () => {
  expect(readCursor({ prefix: `${"a;".repeat(50_000)}\nb` }).prefix).toHaveLength(limits.prefixChars);
});
