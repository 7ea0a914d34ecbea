import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../e2e/testing/folders.ts";
import { readTextFile } from "./text-file.ts";

const source = "# café\r\nprice = 1\r\n";
const read = (bytes: Buffer): string => readTextFile(join(scratchFolder({ "a.py": bytes }), "a.py"));

test.each([
  ["UTF-8", Buffer.from(source)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${source}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${source}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${source}`, "utf16le").swap16()],
  ["UTF-16LE with no mark", Buffer.from(source, "utf16le")],
  ["UTF-16BE with no mark", Buffer.from(source, "utf16le").swap16()],
  ["Latin-1", Buffer.from(source, "latin1")],
])("%s is read", (_encoding, bytes) => {
  expect(read(bytes)).toBe(source);
});

test("a binary file and a folder are refused by name", () => {
  expect(() => read(Buffer.from("\x7fELF\x02\x01\x01\0\0\0\0\0"))).toThrow(/a\.py: it is not text/);
  expect(() => readTextFile(scratchFolder())).toThrow("it is a folder");
});
