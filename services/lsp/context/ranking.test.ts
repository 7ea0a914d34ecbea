import { expect, test } from "vitest";
import { chunksOf, type OpenFile, rankSnippets, snippetLimits } from "./ranking.ts";

const file = (path: string, text: string, { editedAt = 0, sameLanguage = true } = {}): OpenFile => ({
  path,
  chunks: chunksOf({ text, editedAt }),
  sameLanguage,
});
const filler = (count: number): string => "pass\n".repeat(count);
const pathsFor = (prefix: string, ...files: OpenFile[]): string[] =>
  rankSnippets(prefix, files).map(({ path }) => path);

test("a rare word counts for more than a common one", () => {
  const common = ["a", "b"].map((path) => file(path, "return"));
  expect(pathsFor("return discount\n", ...common, file("c", "discount"))).toEqual(["c", "a", "b"]);
});

test.each([
  ["a part of a name", "totalPrice = ", "def price_of(): ..."],
  ["the start of a name", "x = frobn", "def frobnicate(): ..."],
  ["its file's stem", "from billing import ", "x = 1"],
])("a file is found by %s", (_, prefix, text) => {
  expect(pathsFor(prefix, file("other.py", "y = 2"), file("src/billing.py", text))).toEqual([
    "src/billing.py",
  ]);
});

test("with nothing in common, only the last file in the same language is offered", () => {
  const notes = file("notes.md", "words", { sameLanguage: false });
  expect(pathsFor("", notes, file("a.py", "x"), file("b.py", "y"))).toEqual(["a.py"]);
  expect(pathsFor("", notes)).toEqual([]);
});

test("the matching part of a long file is taken, near its last edit", () => {
  const text = `${filler(20_000)}def discount():\r\n${filler(20_000)}`;
  const [snippet] = rankSnippets("discount", [file("a.py", text, { editedAt: 99_000 })]);
  expect(snippet?.text).toMatch(/^(pass\n)*def discount\(\):(\npass)*$/);
  expect(snippet?.text.split("\n")).toHaveLength(snippetLimits.lines);
});

test("snippets are few and short, and never minified code", () => {
  const wide = Array.from({ length: 9 }, (_, index) =>
    file(`${index}.py`, `${"discount ".repeat(20)}\n`.repeat(50)),
  );
  const snippets = rankSnippets("discount", [file("min.js", "discount;".repeat(60_000)), ...wide]);
  expect(snippets.map(({ path }) => path)).toEqual(["0.py", "1.py", "2.py", "3.py"]);
  for (const { text } of snippets) expect(text.length).toBeLessThanOrEqual(snippetLimits.chars);
});
