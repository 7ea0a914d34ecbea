import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toCsv } from "./write.ts";

const cellOf = (text: string): string | undefined =>
  parse(toCsv(["user", "n"], [[text, 1]]), { bom: true })[1]?.[0];

test.for([
  ...["=1+1", "+1", "-2", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "'quoted"],
  ...["007", "12345678901234567890", "1e5", "1.10", "1,000", "50%", "$5", "(5)", "１２３"],
  ...["2026-01-31", "1/2", "3:30 pm", "MARCH1", "sept2", "1-Dec", "TRUE", "false", "#N/A"],
])("%j is kept from a spreadsheet's conversions", (text) => {
  expect(cellOf(text)).toBe(`'${text}`);
});

test.for([
  "user@example.com",
  "may",
  "e2e",
  "user-7",
  "7up",
  "a=b",
  "Ünïcödé 名前",
  'a,"b"\nc',
  "",
  "2026-01-31T00:00:00.000Z",
])("%j is left as it is", (text) => expect(cellOf(text)).toBe(text));

test("dropping a first apostrophe gives any text back", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."'\"=,; \t\r\n0a-é") });
  fc.assert(
    fc.property(texts, (text) => cellOf(text)?.replace(/^'/, "") === text),
    { seed: 1, numRuns: 500 },
  );
});

test("marks the file as UTF-8, and leaves numbers and days for the spreadsheet to read", () => {
  const rows = [{ day: { verbatim: "2026-01-31" }, user: "a;b", change: -1, none: null }];
  expect(toCsv(["day", "user", "change", "none"], rows)).toBe(
    '\uFEFFday,user,change,none\r\n2026-01-31,"a;b",-1,\r\n',
  );
});
