import { expect, test } from "vitest";
import { scriptedPool } from "../testing/scripted-engine.ts";
import { qwenNames, toyVocabulary } from "../testing/toy-vocabulary.ts";

const signature = { path: "b.py", text: "def f(a)" };
const place = {
  path: "a.py",
  lineComment: "#",
  prefix: "if q:\n\tx = 1\n\ty = f(q.",
  suffix: "\nS",
  explain: true,
  drafts: false,
};

async function open(script, options) {
  const pool = await scriptedPool(script, options);
  return async (fields) => {
    const { explanation, ...result } = await pool.ask({ ...place, ...fields });
    return { ...result, prompt: explanation.text + explanation.healed };
  };
}
const markers = { vocabulary: toyVocabulary({ names: qwenNames }) };

test.each([
  ["no markers", {}, {}, "\tx = 1\n\t# def f(a)\n\ty = f(q."],
  ["an anchor", markers, {}, "\tx = 1<|fim_suffix|>\nS<|fim_middle|>\n\t# def f(a)\n\ty = f(q."],
  [
    "the plain layout",
    markers,
    { layout: "plain" },
    "\tx = 1\n\t# def f(a)\n\ty = f(q.<|fim_suffix|>\nS<|fim_middle|>",
  ],
])(
  "with %s they stand above the cursor's line, and the cache survives both ways",
  async (_, script, options, end) => {
    const ask = await open(script, options);
    const before = await ask({});
    const late = await ask({ lateSnippets: [signature] });
    const after = await ask({});
    expect(late.prompt.slice(-end.length)).toBe(end);
    expect(late.lateSnippetsUsed).toBe(1);
    expect(after.prompt).toBe(before.prompt);
    const fromLine = "y = f(q.".length - 1 + (options.layout ? 4 : 0);
    expect([late.call.cachedTokens, after.call.cachedTokens]).toEqual(
      Array(2).fill(before.call.promptTokens - fromLine),
    );
  },
);

test("the first is nearest, a longer one has its path, and an empty line is set apart", async () => {
  const ask = await open();
  const lateSnippets = [signature, { path: "c.py", text: "class C:\n\n  n = 1\n" }];
  expect((await ask({ prefix: "if q:\n\t", lateSnippets })).prompt).toBe(
    "# a.py\nif q:\n\t# c.py\n\t# class C:\n\t#   n = 1\n\t# def f(a)\n\n\t",
  );
});

test("they are taken whole, from the first, while they are quick to read", async () => {
  const ask = await open({ msPerToken: 10 });
  const long = { path: "c.py", text: "z".repeat(30) };
  const { prompt, lateSnippetsUsed } = await ask({ lateSnippets: [signature, long, signature] });
  expect(lateSnippetsUsed).toBe(1);
  expect(prompt).not.toContain("z");
});

test("they leave the answer its room in the slot", async () => {
  const ask = await open({ msPerToken: 0.01 }, { promptTokens: 768 });
  const fields = { prefix: "x\n".repeat(370), lateSnippets: [{ path: "", text: "z".repeat(100) }] };
  expect((await ask(fields)).lateSnippetsUsed).toBe(1);
  expect((await ask({ ...fields, stop: { kind: "count", maxTokens: 256 } })).lateSnippetsUsed).toBe(0);
});

test.each([
  ["inside a long string", {}, { prefix: 'x = """a\nb' }],
  ["after a backslash", {}, { prefix: "x = 1 + \\\n  2" }],
  ["with no line comment", {}, { lineComment: undefined }],
  ["where the anchor is inside the line", markers, { prefix: `a\n${"z".repeat(99)}` }],
])("none is put %s", async (_, script, fields) => {
  const ask = await open(script);
  const { prompt, lateSnippetsUsed } = await ask({ ...fields, lateSnippets: [signature] });
  expect([lateSnippetsUsed, prompt]).toEqual([0, (await ask(fields)).prompt]);
});

test("one that is not in the prompt is still a draft", async () => {
  const { ask, engine } = await scriptedPool();
  const lateSnippets = [{ path: "b", text: "connect(qwzk, 1234)" }];
  await ask({ prefix: "y = connect(", healing: false, lateSnippets });
  const fed = engine.passes[0][0].tokens.map((token) => engine.vocabulary.pieces[token]).join("");
  expect(fed).toMatch(/^y = connect\(qw/);
});
