import { expect, it } from "vitest";
import type { Scope, StopRule, Surroundings } from "#proto/stop";
import { shouldStop } from "./stop.ts";

const line = (more: Surroundings & { leadingBreaks?: number } = {}): StopRule => ({
  kind: "line",
  maxTokens: 48,
  ...more,
});

const block = (scope: Partial<Scope> = {}, more: Surroundings = {}): StopRule => ({
  kind: "block",
  maxTokens: 112,
  lineStart: "  ",
  scope: {
    indent: 0,
    entered: true,
    closed: true,
    continuations: ["else"],
    closers: [],
    margins: [],
    longQuotes: ["`"],
    ...scope,
  },
  ...more,
});

// ■ follows the first character at which the rule is met.
it.each<[string, StopRule, string]>([
  ["a line's end", line(), "a();\n■  b"],
  ["a line break first", line(), "\n■a"],
  ["the end of the next line", line({ leadingBreaks: 1 }), "\n  a();\n■"],
  ["a blank line instead of the next", line({ leadingBreaks: 1 }), "\n\n■a"],
  ["a marker", line(), "1<|file_sep|>■b.py"],
  ["DeepSeek's marker", line(), "1<｜end▁of▁sentence｜>■"],
  [
    "a marker other than the file's own",
    line({ ownMarkers: ["<|a|>"] }),
    "<|a|> xs[PREFIX] <s>a</s> <fim_pad>■",
  ],
  ["the rest of the cursor's line", line({ lineRest: " * rate + tax;" }), "price * rate + tax;■ //"],
  ["a stutter", line(), `${"next.".repeat(9)}nex■t.`],
  ["the end of a ruler, not before", line(), `${"-".repeat(80)}\n■`],
  ["a shallower line, not a blank one", block(), "a\n\n  b\n\nc■d"],
  ["a word that only starts like a branch", block(), "a\nelse:\n  b\nelsew■here"],
  ["the closer after else", block(), "a\n} else {\n  b\n}\n■c"],
  ["a branch that is below the cursor", block({ continuations: [] }), "a\n} else {■"],
  ["a closing word's line end", block({ closers: ["end"], closed: false }), "a\nend\n■b"],
  ["an outer block's closer", block({ indent: 2 }, { lineStart: "    " }), "a\n}■\n"],
  ["a shallow line after a long string", block(), "a = `\ntext\n`;\nb■"],
  ["a shallow line after a directive", block({ margins: ["#if"] }), "a\n#ifdef B\n  c\nd■"],
  ["the second definition", block({ entered: false }, { lineStart: "" }), "@a\ndef f():\n  b\nd■ef"],
  [
    "a long line of the suffix",
    block({}, { nextLines: ["  return total / count;"] }),
    "a\n  return total / count;\n■",
  ],
  [
    "two short lines of the suffix",
    block({}, { nextLines: ["  i += 1;", "  return sum;"] }),
    "i += 1;\n  b\n  i += 1;\n  return sum;\n■",
  ],
  ["a line's third copy", block(), "a\n  a\n  a\n■"],
  ["a long group's second copy", block(), "a\n  b\n  c\n  a\n  b\n  c\n■"],
])("stops at %s", (_, rule, drawn) => {
  const text = drawn.replace("■", "");
  const stops = Array.from({ length: text.length + 1 }, (_, length) =>
    shouldStop(rule, text.slice(0, length)),
  );
  expect(stops.indexOf(true)).toBe(drawn.indexOf("■"));
  // A token or a draft may run past the place.
  expect(stops.lastIndexOf(false)).toBe(drawn.indexOf("■") - 1);
});

it("leaves counting to the caller", () => {
  expect(shouldStop({ kind: "count", maxTokens: 1 }, "a\n<|endoftext|>\n")).toBe(false);
});
