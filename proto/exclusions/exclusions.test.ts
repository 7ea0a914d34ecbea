import fc from "fast-check";
import ignore from "ignore";
import { expect, test } from "vitest";
import { compileExclusions } from "./exclusions.ts";

const excludes = (excludedPaths, path) =>
  compileExclusions({ excludedPaths, excludedLanguages: [] })({ path });

test.each([
  ["/src/legal/", "src/legal/a.ts", true],
  ["/src/legal/", "./src/x/../legal/a.ts", true],
  ["/src/legal/", "lib/src/legal/a.ts", false],
  ["/src/legal/", "../shop/src/legal/a.ts", true],
  ["/src/legal/", "/home/dev/shop/src/legal/a.ts", true],
  ["/src/legal/", "/home/dev/shop/src/legalese/a.ts", false],
  ["/src/legal/", "C:\\Shop\\SRC\\Legal\\a.ts", true],
  ["/src/legal/", "src\\legal\\a.ts", true],
  ["/src/legal/", "file:///c%3A/shop/src/%6Cegal/a.ts", true],
  ["/src/legal/", "vscode-remote://ssh-remote+box/shop/src/legal/100%.ts", true],
  ["caf\u00e9 x/", "file:///shop/cafe%CC%81%20x/a.ts", true],
  ["*.ipynb", "vscode-notebook-cell:/shop/a.ipynb#W0sZmlsZQ", true],
  ["*.ipynb", "a.ipynb#3", true],
  ["legal/", "src/legal", false],
  ["[[:digit:]]*.sql", "db/1.sql", true],
  ["\\#notes", "#notes", true],
  ["#notes", "#notes", false],
  ["a.js  ", "a.js", true],
])("%s and %s: %s", (pattern, path, expected) => {
  expect(excludes([pattern], path)).toBe(expected);
});

test("a relative path is judged as the ignore package judges it", () => {
  const segment = fc.constantFrom("a", "b", "*", "**", "a*", "*b", "?", "[ab]", "[!a]b", "*.c", "a*b");
  const pattern = fc
    .tuple(
      fc.constantFrom("", "", "/", "!", "!/"),
      fc.array(segment, { minLength: 1, maxLength: 3 }),
      fc.constantFrom("", "", "/"),
    )
    .map(([head, segments, tail]) => head + segments.join("/") + tail);
  const path = fc.array(fc.constantFrom("a", "b", "ab", "bb", "a.c", "aab"), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(pattern, { minLength: 1, maxLength: 3 }), path, (patterns, names) => {
      expect(excludes(patterns, names.join("/"))).toBe(ignore().add(patterns).ignores(names.join("/")));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a pattern that would stall a regular expression is judged, and a path too costly to judge is excluded", () => {
  expect(excludes([`${"**/a/".repeat(20)}b`], `${"a/".repeat(60)}c`)).toBe(false);
  expect(excludes(Array(100).fill(`*${"a".repeat(500)}b`), "a".repeat(2000))).toBe(true);
  expect(excludes(["b"], "a/".repeat(100))).toBe(true);
});

test.each([
  ["Python", { path: "a.py" }, true],
  ["py", { language: "python" }, true],
  ["python", { path: "a.py", language: "javascript" }, true],
  ["python", { path: "a.js", language: "javascript" }, false],
  ["inhouse", { language: "InHouse" }, true],
  ["inhouse", { language: "another", path: "a.zzz" }, false],
])("the language %s and %j: %s", (name, file, expected) => {
  expect(compileExclusions({ excludedPaths: [], excludedLanguages: [name] })(file)).toBe(expected);
});
