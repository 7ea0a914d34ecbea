import { beforeAll, expect, test } from "vitest";
import { findLanguage } from "#proto/languages/language";
import { readCursor } from "../cursor/cursor.ts";
import { readSite } from "../syntax/site.ts";
import { createSyntax } from "../syntax/syntax.ts";
import { readSigns } from "./signs.ts";

const syntax = createSyntax(() => 0);
beforeAll(() => syntax.load(findLanguage("python", undefined)));

function signsOf(editor, text, scores = []) {
  const [prefix, suffix] = editor.split("█");
  const cursor = readCursor({ prefix, suffix, language: "python" });
  const snippets = [{ path: "b.py", text: "def elsewhere():" }];
  return readSigns(
    { text, output: `${text}\n`, scores },
    { cursor, site: readSite(cursor), syntax, snippets },
  );
}

test.each([
  ["x = █", "a + b", { breaksSyntax: 0, unknownNames: 2, midWord: 0, lineStart: 0 }],
  ["x = █", "a + / b", { breaksSyntax: 1 }],
  ["x = █", 'f("a)', { breaksSyntax: 1, hasString: 1 }],
  ["if f(a█", "]):", { breaksSyntax: 1 }],
  ["x = █", "f(", { breaksSyntax: 0, opensBracket: 1 }],
  ['x = f("a█")', "b", { breaksSyntax: 0, inText: 1 }],
  ["x = else█", "where()", { unknownNames: 0, midWord: 1, seenBefore: 1, lineSeenBefore: 0 }],
  ["go(1)\n█", "go(1)", { lineStart: 1, lineSeenBefore: 1, repeatsNearLine: 1 }],
  ["x = █", "", { empty: 1 }],
  [
    "a = load(1)\nb = load(█",
    "2)",
    { precedentIgnored: 1, shapeSeenBefore: 1, inBrackets: 1, startSeenBefore: 0 },
  ],
  ["a = load(1)\nb = load(█", "1)", { precedentIgnored: 0, logPrecedent: Math.log(9), inSeries: 0 }],
  [
    "go(1)\ngo(1)\ngo(█",
    "x, y)",
    { startSeenBefore: 1, aboveSeenBefore: 1, inSeries: 1, shapeSeenBefore: 0 },
  ],
])("%j answered with %j", (editor, text, expected) => {
  expect(signsOf(editor, text)).toMatchObject(expected);
});

test("a block is judged by its first line and the token that ends it", () => {
  const scores = [
    { end: 1, probability: 0.4, runnerUp: 0.2 },
    { end: 2, probability: 0.5, runnerUp: 0.125 },
    { end: 3, probability: 0.001, runnerUp: 0.001 },
  ];
  const signs = signsOf("█", "a\nb", scores);
  expect(signs).toMatchObject({ product: 0.2, first: 0.4, doubts: 1, closestCall: 0.5 });
  expect(signs.nearMiss).toBeCloseTo(0.15);
});
