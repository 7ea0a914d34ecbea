import { once } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { localCaller } from "#proto/caller";
import { confidenceOf } from "./cascade/attempt.ts";
import { idleMs } from "./pinned-context.ts";
import { createRouter } from "./router.ts";

afterEach(() => vi.useRealTimers());

/** A router whose pool says `model`, after `gate` has opened. */
function open(model, gate = Promise.resolve()) {
  const asked = [];
  const generate = async (request, signal) => {
    asked.push({ ...request, signal });
    if (!signal.aborted) await Promise.race([gate, once(signal, "abort")]);
    if (model.kind) return model;
    const { text = model, finish = "stop", scores = [] } = model;
    const call = { tier: "small" };
    return {
      kind: "generated",
      text,
      finish: signal.aborted ? "cancelled" : finish,
      scores,
      sawSuffix: true,
      call,
    };
  };
  const router = createRouter({
    small: { generate, status: async () => ({ state: "ready" }) },
    assembler: { assemble: async ({ snippets }) => ({ snippets }) },
  });
  const ask = (prefix, fields = {}, signal = new AbortController().signal) =>
    router.complete({ caller: localCaller, path: "a.js", prefix, ...fields }, signal);
  return { ask, asked };
}

const lines = (from, to) =>
  Array.from({ length: to - from }, (_, i) => `const value${from + i} = ${i + from};\n`).join("");
const gated = (model) => {
  const gate = new AbortController();
  return { ...open(model, once(gate.signal, "abort")), release: () => gate.abort() };
};

test.each([
  ["typing along", "x = ", "getName(id);\n", [["x = get", "", "Name(id);"]]],
  [
    "a backspace within what was typed",
    "x = ",
    "getName(id);\n",
    [
      ["x = getN", "", "ame(id);"],
      ["x = get", "", "Name(id);"],
    ],
  ],
  ["an auto-closed bracket", "x = ", "getName(id)\n", [["x = getName(", ")", "id"]]],
  ["an indent typed while waiting", "go();\n", "\t\tx := 1\n", [["go();\n\t\t", "", "x := 1"]]],
  ["the same request again", "x = ", "1234;\n", [["x = ", "", "1234;"]]],
])("%s needs no model call", async (_, prefix, model, steps) => {
  const { ask, asked } = open(model);
  await ask(prefix);
  for (const [typed, suffix, text] of steps) {
    expect(await ask(typed, { suffix })).toMatchObject({ text, source: "remainder", calls: [] });
  }
  expect(asked).toHaveLength(1);
});

test.each([
  ["typing something else", "x = s", {}],
  ["typing all of it", "x = getName(id);", {}],
  ["a backspace", "x =", {}],
  ["a changed suffix", "x = get", { suffix: "\nother();" }],
  ["a manual trigger", "x = get", { trigger: "manual" }],
  ["an override", "x = get", { overrides: { tier: "small" } }],
  ["another length", "x = get", { lines: "block" }],
  ["new snippets at the same place", "x = ", { snippets: [{ path: "b.js", text: "b" }] }],
  ["a repeat that asks for an explanation", "x = ", { explain: true }],
  ["another file", "x = get", { path: "b.js" }],
  ["another user", "x = get", { caller: { tenant: "default", user: "other" } }],
])("%s asks the model again", async (_, prefix, fields) => {
  const { ask, asked } = open("getName(id);\n");
  await ask("x = ");
  expect((await ask(prefix, fields)).source).not.toBe("remainder");
  expect(asked).toHaveLength(2);
});

test.each([["a.js"], [undefined]])(
  "lines that a sliding window drops are restored, with path %s",
  async (path) => {
    const { ask, asked } = open("other();\n");
    for (let end = 20; end < 25; end++) await ask(lines(end - 20, end), { path });
    expect(asked.at(-1).prefix).toBe(lines(0, 24));
    expect(new Set(asked.map((request) => request.document)).size).toBe(1);
  },
);

test.each([
  ["were deleted", lines(3, 20)],
  ["were deleted while others were added", lines(1, 23)],
  ["no longer overlap exactly", `${lines(1, 10)}edited();\n${lines(11, 21)}`],
  ["are far away", lines(100, 120)],
])("lines are not restored when they %s", async (_, prefix) => {
  const { ask, asked } = open("other();\n");
  await ask(lines(0, 20));
  await ask(prefix);
  expect(asked.at(-1).prefix).toBe(prefix);
});

test.each([["a.js"], [undefined]])(
  "of stale requests only the last still computes, with path %s",
  async (path) => {
    const { ask, release } = gated("st x = 1;\n");
    const replies = ["c", "co", "con"].map((prefix) => ask(prefix, { path }));
    expect((await Promise.all(replies.slice(0, 2))).map(({ source, reason }) => [source, reason])).toEqual([
      ["none", "superseded"],
      ["none", "superseded"],
    ]);
    release();
    expect((await replies[2]).text).toBe("st x = 1;");
  },
);

test("requests with no path for different files do not cancel each other", async () => {
  const { ask, release } = gated("1234;\n");
  const replies = ["a = ", "b = ", `${lines(0, 5)}c = `, `${lines(0, 5)}d = `].map((prefix) =>
    ask(prefix, { path: undefined }),
  );
  release();
  expect((await Promise.all(replies)).map((reply) => reply.text)).toEqual(Array(4).fill("1234;"));
});

test("identical requests share a generation, which ends when the last has gone", async () => {
  const { ask, asked } = gated("1234;\n");
  const clients = [new AbortController(), new AbortController()];
  const replies = clients.map((client) => ask("x = ", {}, client.signal));
  await vi.waitFor(() => expect(asked).toHaveLength(1));
  clients[0].abort();
  expect(asked[0].signal.aborted).toBe(false);
  clients[1].abort();
  expect(asked[0].signal.aborted).toBe(true);
  expect(new Set((await Promise.all(replies)).map((reply) => reply.id)).size).toBe(2);
});

test("a shared generation's calls are in the `calls` of one reply only", async () => {
  const { ask, asked, release } = gated("1234;\n");
  const replies = [ask("x = "), ask("x = ")];
  await vi.waitFor(() => expect(asked).toHaveLength(1));
  release();
  const [first, joined] = await Promise.all(replies);
  expect([first.calls.length, first.sharedCalls]).toEqual([1, undefined]);
  expect(joined).toMatchObject({ text: "1234;", source: "small", calls: [], sharedCalls: first.calls });
});

test("snippets stay pinned through keystrokes, and change on idle with the cache warmed", async () => {
  vi.useFakeTimers();
  const { ask, asked } = open("zzz();\n");
  const [first, second] = ["first", "second"].map((text) => [{ path: "b.js", text }]);
  await ask("x = ", { snippets: first });
  await ask("x = a", { snippets: second });
  expect(asked.at(-1).snippets).toEqual(first);
  await vi.advanceTimersByTimeAsync(idleMs);
  expect(asked.at(-1)).toMatchObject({ snippets: second, stop: { maxTokens: 0 } });
  await ask("x = ab", { snippets: first });
  expect(asked.at(-1).snippets).toEqual(second);
  await ask("elsewhere = ", { snippets: first });
  expect(asked.at(-1).snippets).toEqual(first);
});

test("snippets that the editor no longer sends go on idle, however the last keystrokes were answered", async () => {
  vi.useFakeTimers();
  const { ask, asked } = open("zzz();\n");
  await ask("x = ", { snippets: [{ path: "b.js", text: "first" }] });
  await ask("x = a");
  await vi.advanceTimersByTimeAsync(idleMs - 1);
  expect((await ask("x = az")).source).toBe("remainder");
  await vi.advanceTimersByTimeAsync(idleMs - 1);
  expect(asked).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(1);
  expect(asked[2]).toMatchObject({ snippets: [], stop: { maxTokens: 0 } });
});

test("an evaluation gets the snippets that it sends", async () => {
  const { ask, asked } = open("zzz();\n");
  for (const text of ["a", "ab"])
    await ask(`x = ${text}`, { snippets: [{ path: "b.js", text }], overrides: { tier: "small" } });
  expect(asked.map((request) => request.snippets[0].text)).toEqual(["a", "ab"]);
});

test("a deleted closer ends the remainder", async () => {
  const { ask } = open("a, b)\n");
  expect((await ask("x = f(", { suffix: ")" })).text).toBe("a, b");
  expect((await ask("x = f(a", { suffix: ")" })).source).toBe("remainder");
  expect((await ask("x = f(a", { suffix: "" })).source).toBe("small");
});

test("confidence covers the shown text after clean-up has removed its indentation", async () => {
  const scores = [
    [8, 1],
    [14, 0.5],
    [16, 0.1],
    [17, 0.5],
  ].map(([end, probability]) => ({ end, probability, masked: false }));
  const { ask } = open({ text: "        return x\n", scores });
  expect(await ask("def f():\n    if a:\n        ", { path: "a.py", lines: "one" })).toMatchObject({
    text: "return x",
    confidence: 0.025,
  });
});

test.each([
  ["excluded", { path: "config/.env" }, "x", 0],
  ["tier-off", { overrides: { tier: "large" } }, "x", 0],
  ["busy", {}, { kind: "refused", reason: "busy" }, 1],
  ["deadline", {}, { text: "g(a,", finish: "deadline" }, 1],
])("no suggestion, because %s", async (reason, fields, model, calls) => {
  const { ask, asked } = open(model);
  expect(await ask("DB_PASSWORD=", fields)).toMatchObject({ text: "", source: "none", reason });
  expect(asked).toHaveLength(calls);
});

test.each([
  ["counts the token that ends the text, and none after", [0.5, 0.5, 0.5, 0.1], 4, 0.125],
  ["is unknown when only a masked token spoke", [1], 2, null],
])("confidence %s", (_, probabilities, length, expected) => {
  const scores = probabilities.map((probability, i) => ({ end: 2 * (i + 1), probability, masked: i === 0 }));
  expect(confidenceOf(scores, length)).toBe(expected);
});
