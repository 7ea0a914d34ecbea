import { describe, expect, test } from "vitest";
import { request } from "../testing/scripted-engine.ts";
import { qwenNames, toyVocabulary } from "../testing/toy-vocabulary.ts";
import { DocumentPrompt } from "./document-prompt.ts";
import { chooseTemplate } from "./template.ts";
import { Tokenizer } from "./tokenizer.ts";
import { sharedLength } from "./window.ts";

function open(spec, { layout = "anchored", budget = 1000, ...options } = {}) {
  const vocabulary = toyVocabulary(spec);
  const template = chooseTemplate(vocabulary, options);
  const tokenizer = new Tokenizer(vocabulary, Object.values(template.markers).flat());
  const document = new DocumentPrompt({ tokenizer, template, layout, budget });
  const build = (fields) => {
    const prompt = document.build(request(fields));
    return { ...prompt, text: tokenizer.describe(prompt.tokens) };
  };
  return { template, build };
}

const starcoder = ["<fim_prefix>", "<fim_middle>", "<fim_suffix>"];
const spm = { leadingSpace: true, start: 0 };

describe.each([
  [
    "qwen",
    { names: qwenNames },
    "<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
    "<|repo_name|>R\n<|file_sep|>b.py\nB\n<|file_sep|>a.py\n<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
  ],
  [
    "deepseek",
    { names: ["<B>"], userDefined: ["<｜fim▁hole｜>", "<｜fim▁begin｜>", "<｜fim▁end｜>"], start: 0 },
    "<B><｜fim▁begin｜>P<｜fim▁hole｜>S<｜fim▁end｜>",
    "<B># b.py\nB\n\n<｜fim▁begin｜># a.py\nP<｜fim▁hole｜>S<｜fim▁end｜>",
  ],
  [
    "starcoder",
    { names: starcoder },
    "<fim_prefix>P<fim_suffix>S<fim_middle>",
    "<fim_prefix># b.py\nB\n\n# a.py\nP<fim_suffix>S<fim_middle>",
  ],
  [
    "starcoder",
    { names: [...starcoder, "<file_sep>", "<repo_name>"] },
    "<fim_prefix>P<fim_suffix>S<fim_middle>",
    "<repo_name>R<file_sep>b.py\nB\n<file_sep><fim_prefix>a.py\nP<fim_suffix>S<fim_middle>",
  ],
  [
    "codellama",
    { names: ["<s>", "▁<PRE>", "▁<SUF>", "▁<MID>", "▁<EOT>"], ...spm },
    "<s>▁<PRE> P▁<SUF>S▁<MID>",
    "<s>▁<PRE> # b.py\nB\n\n# a.py\nP▁<SUF>S▁<MID>",
  ],
  [
    "codestral",
    { names: ["<s>", "[PREFIX]", "[MIDDLE]", "[SUFFIX]"], leadingSpace: true },
    "<s>[SUFFIX]S[PREFIX] P",
    "<s>[SUFFIX]S[PREFIX] # b.py\nB\n\n# a.py\nP",
  ],
  [
    "codegemma",
    { names: ["<bos>", ...qwenNames.slice(1, 4), "<|file_separator|>"], start: 0 },
    "<bos><|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
    "<bos>b.py\nB\n<|file_separator|>a.py\n<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
  ],
  [
    "seed",
    { names: ["<[fim-prefix]>", "<[fim-suffix]>", "<[fim-middle]>"] },
    "<[fim-suffix]>S<[fim-prefix]>P<[fim-middle]>",
    "<[fim-suffix]>S<[fim-prefix]># b.py\nB\n\n# a.py\nP<[fim-middle]>",
  ],
  [
    "declared",
    { names: ["<x>", "<y>", "<z>"], declaredMarkers: [2, 0, 1] },
    "<z>P<x>S<y>",
    "<z># b.py\nB\n\n# a.py\nP<x>S<y>",
  ],
  ["none", { names: ["<repo_name>", "<file_sep>"] }, "P", "# b.py\nB\n\n# a.py\nP"],
])("%s", (name, vocabulary, bare, withFiles) => {
  const files = { path: "a.py", repository: "R", lineComment: "#", snippets: [{ path: "b.py", text: "B" }] };

  test("is recognised, and its prompt follows its makers' format", () => {
    const { template, build } = open(vocabulary, { layout: "plain" });
    expect(template.name).toBe(name);
    expect(build({ prefix: "P", suffix: "S" }).text).toBe(bare);
    expect(build({ prefix: "P", suffix: "S", ...files }).text).toBe(withFiles);
  });

  test("treats its markers in users' text as text", () => {
    const names = [...vocabulary.names, ...(vocabulary.userDefined ?? [])];
    const text = `s = "${names.join("")}";`;
    const markersIn = ({ tokens }) => tokens.filter((id) => id < names.length);
    const { build } = open(vocabulary, { budget: 4000 });
    const hostile = build({
      ...files,
      prefix: text,
      suffix: text,
      path: text,
      snippets: [{ path: text, text }],
    });
    expect(markersIn(hostile)).toEqual(markersIn(build({ ...files, prefix: "P" })));
    expect(hostile.text).toContain(text);
  });

  test("recomputes only a few tokens for each keystroke, across lines", () => {
    const { build } = open(vocabulary);
    let prefix = "def f():\n    a = 1\n    ";
    let last = build({ prefix, suffix: lines(20), ...files }).tokens;
    for (const key of "total = Node()\n    return total\n\nsave(x);") {
      prefix += key;
      const { tokens } = build({ prefix, suffix: lines(20), ...files });
      expect(tokens.length - sharedLength(tokens, last)).toBeLessThanOrEqual(5);
      last = tokens;
    }
  });
});

const lines = (count, from = 0) => Array.from({ length: count }, (_, i) => `line${from + i};\n`).join("");

test.each([
  [{ names: starcoder }, { family: "qwen" }, "The qwen prompt needs the marker <|fim_prefix|>"],
  [{ names: starcoder.slice(0, 2) }, {}, "The starcoder prompt needs the marker <fim_suffix>"],
  [{}, { fimTokens: [1, 2, 99_999] }, "fimTokens names the token 99999"],
])("a template that does not fit the vocabulary is refused: %j %j", (vocabulary, options, message) => {
  expect(() => open(vocabulary, options)).toThrow(message);
});

test("the current line follows the middle marker, and its healed tail is left to the model", () => {
  const fields = { prefix: "a\nb\nx = Nod", suffix: "\nz" };
  expect(open({ names: starcoder }).build(fields)).toMatchObject({
    text: "<fim_prefix>a\nb<fim_suffix>\nz<fim_middle>\nx =",
    tail: " Nod",
  });
  expect(open({ names: starcoder }, { layout: "plain" }).build(fields)).toMatchObject({
    text: "<fim_prefix>a\nb\nx =<fim_suffix>\nz<fim_middle>",
    tail: " Nod",
  });
});

test("the anchor moves when the suffix changes or the developer erases past it", () => {
  const { build } = open({ names: starcoder });
  build({ prefix: "a\nb", suffix: "S" });
  expect(build({ prefix: "a\nb\nc", suffix: "S" }).text).toBe("<fim_prefix>a<fim_suffix>S<fim_middle>\nb\nc");
  expect(build({ prefix: "a\nb\nc", suffix: "T" }).text).toBe("<fim_prefix>a\nb<fim_suffix>T<fim_middle>\nc");
  expect(build({ prefix: "a\nx", suffix: "T" }).text).toBe("<fim_prefix>a<fim_suffix>T<fim_middle>\nx");
});

test("in a long file the window starts at a line, stays in budget, and moves in large steps", () => {
  const { build } = open({}, { budget: 400 });
  const starts = new Set();
  for (let count = 500; count < 600; count++) {
    const { tokens, text } = build({ prefix: `${lines(count)}x` });
    expect(tokens.length).toBeLessThanOrEqual(400);
    expect(tokens.length).toBeGreaterThan(250);
    expect(text).toMatch(/^line\d+;\n.*x$/s);
    starts.add(text.slice(0, 8));
  }
  expect(starts.size).toBeLessThanOrEqual(10);
});

test("lines that appear above a short window are used", () => {
  const { build } = open({});
  build({ prefix: `${lines(30, 5)}x` });
  expect(build({ prefix: `${lines(35)}x` }).text).toBe(`${lines(35)}x`);
});

test.each([256, 1000])("nothing outgrows a budget of %i", (budget) => {
  const huge = "𐐀".repeat(2000);
  const snippets = [
    { path: "first", text: lines(400) },
    { path: "second", text: "unseen" },
  ];
  const fields = { prefix: huge, suffix: huge, path: huge, repository: huge, snippets };
  const { tokens, text } = open({ names: qwenNames }, { budget }).build(request(fields));
  expect(tokens.length).toBeLessThanOrEqual(budget);
  expect(text).toMatch(/<\|file_sep\|>first\n(line\d+;\n)+<\|file_sep\|>/);
  expect(text).toMatch(/<\|fim_prefix\|>𐐀*<\|fim_suffix\|>𐐀+.*<\|fim_middle\|>.*𐐀{10}$/u);
  expect(text).not.toContain("unseen");
});
