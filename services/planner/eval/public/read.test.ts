import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { requireData, scratchFolder } from "../../../../e2e/testing/folders.ts";
import { runProgram } from "../scoring/program.ts";
import { readPublicSet } from "./read.ts";

const all = { cases: 100_000, seed: 1 };
const jsonl = (...rows: unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const infilling = (fields = {}) => ({
  task_id: "SingleLineInfilling/HumanEval/7/L0",
  prompt: "def double(x):\n",
  canonical_solution: "    y = 2 * x\n",
  suffix: "    return y\n",
  test: "def check(f):\n    assert f(2) == 4",
  entry_point: "double",
  ...fields,
});
const crossCode = (chunks?: [string, string, number][]) => ({
  prompt: "import cart\r\ntotal = cart.",
  groundtruth: "sum_up()",
  right_context: "\r\nprint('é')",
  metadata: { task_id: "cc/1", repository: "shop", file: "main.py" },
  crossfile_context: chunks && {
    list: chunks.map(([filename, retrieved_chunk, score]) => ({ filename, retrieved_chunk, score })),
  },
});
const readOne = (content: string | Uint8Array, name = "set.jsonl") =>
  readPublicSet(join(scratchFolder({ [name]: content }), name), all);

test.each([
  ["a line", {}, "def double(x):\n    ", "y = 2 * x", "\n    return y\n", "line"],
  [
    "lines",
    { canonical_solution: "\n    y = x\n    y += x\n", suffix: "" },
    "def double(x):\n\n    ",
    "y = x\n    y += x",
    "\n",
    "statement",
  ],
  [
    "a span",
    { prompt: "y = 2", canonical_solution: " * x\n  ", suffix: "  return y" },
    "y = 2",
    " * x",
    "\n    return y",
    "line",
  ],
])(
  "the cursor in %s of HumanEval is where an editor's would be",
  async (_, fields, prefix, target, suffix, kind) => {
    const { stretches } = await readOne(jsonl(infilling(fields)));
    expect(stretches).toMatchObject([
      { source: "set", path: "7/double.py", cases: [{ prefix, target, suffix, kind }] },
    ]);
  },
);

test("a CrossCodeEval row brings its context, the best first, without its own file", async () => {
  const row = crossCode([
    ["a.py", "weak", 1],
    ["main.py", "sum_up()", 9],
    ["cart.py", "strong", 5],
  ]);
  expect((await readOne(jsonl(row))).stretches).toEqual([
    {
      source: "set",
      path: "shop/main.py",
      language: "python",
      hidden: [],
      snippets: [
        { path: "shop/cart.py", text: "strong" },
        { path: "shop/a.py", text: "weak" },
      ],
      cases: [
        {
          id: "set:cc/1",
          kind: "line",
          prefix: "import cart\ntotal = cart.",
          target: "sum_up()",
          suffix: "\nprint('é')",
          crossFile: true,
        },
      ],
    },
  ]);
});

test("of a folder's variants, the one retrieved without the answer is read", async () => {
  const folder = scratchFolder({
    "python/line_completion.jsonl": jsonl(crossCode()),
    "python/line_completion_oracle_bm25.jsonl": jsonl(crossCode([["a.py", "oracle", 1]])),
    "python/line_completion_rg1_bm25.jsonl": jsonl(crossCode([["a.py", "fair", 1]])),
    "python/._line_completion.jsonl": "\0\0\0",
  });
  const { stretches } = await readPublicSet(folder, all);
  expect(stretches.map(({ snippets }) => snippets)).toEqual([[{ path: "shop/a.py", text: "fair" }]]);
  await expect(readPublicSet(join(folder, "python/line_completion_oracle_bm25.jsonl"), all)).rejects.toThrow(
    "retrieved with the answer",
  );
});

test.each([
  ["python_100.jsonl", crossCode([["a.py", "x", 1]]), true],
  ["line_completion_rg1_bm25.jsonl", crossCode([["a.py", "x", 1]]), false],
  ["line_completion.jsonl", crossCode(), false],
])("whether the snippets of %s come from an unknown retriever", async (name, row, unknown) => {
  expect((await readOne(jsonl(row), name)).unknownRetriever).toBe(unknown);
});

const plain = jsonl(crossCode(), infilling());
test.each([
  ["gzip", gzipSync(plain), "set.jsonl.gz"],
  ["a name that says gzip wrongly", plain, "set.jsonl.gz"],
  ["a byte-order mark, CRLF and blank lines", `\uFEFF${plain.replaceAll("\n", "\r\n\r\n")}`, "set.jsonl"],
  ["UTF-16", Buffer.from(`\uFEFF${plain}`, "utf16le"), "set.jsonl"],
])("%s changes nothing", async (_, content, name) => {
  expect(await readOne(content, name)).toEqual(await readOne(plain));
});

test.each([
  [`${plain}\n{"prompt": `, "set.jsonl:4: expected one JSON object a line"],
  [
    jsonl(infilling(), infilling({ suffix: 3 })),
    "set.jsonl:2: not a valid row of HumanEval infilling. suffix:",
  ],
  [
    jsonl({ ...crossCode(), metadata: {} }),
    "set.jsonl:1: not a valid row of CrossCodeEval. metadata.task_id:",
  ],
  [jsonl(null), "set.jsonl:1: expected an object with `groundtruth`"],
  [jsonl(infilling({ canonical_solution: " \n" })), "no row with a target"],
  [gzipSync(plain).subarray(0, 60), "the gzip data is damaged"],
  ["version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"],
])("bad input %# is refused with its place", async (content, message) => {
  await expect(readOne(content)).rejects.toThrow(message);
});

test("a missing path and an empty folder are named", async () => {
  await expect(readPublicSet(join(scratchFolder(), "gone"), all)).rejects.toThrow(
    "gone: there is no such file",
  );
  await expect(readPublicSet(scratchFolder(), all)).rejects.toThrow("holds no .jsonl");
});

test("the published sets are read whole", async (context) => {
  const count = async (name: string) =>
    (await readPublicSet(requireData(context, name), all)).stretches.length;
  expect(await count("crosscodeeval")).toBe(100);
  // 51 random spans are only white space.
  expect(await count("humaneval-infilling")).toBe(1033 + 5815 + 1640 + 164 - 51);
});

test("a sample of HumanEval keeps each problem together, and its own answers pass", async (context) => {
  const { stretches } = await readPublicSet(requireData(context, "humaneval-infilling"), {
    cases: 100,
    seed: 1,
  });
  const runs = stretches.filter(({ path }, index) => path !== stretches[index - 1]?.path);
  expect([stretches.length, runs.length, new Set(runs.map(({ path }) => path)).size]).toEqual([100, 25, 25]);
  const { signal } = new AbortController();
  for (const { program, target } of stretches.slice(0, 4).flatMap(({ cases }) => cases)) {
    expect(await runProgram(program?.before + target + program?.after, signal)).toBe(true);
    expect(await runProgram(`${program?.before})(${program?.after}`, signal)).toBe(false);
  }
});
