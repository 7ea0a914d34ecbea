import { expect, test } from "vitest";
import { shouldGiveUp } from "#services/pool/generation/doubt";
import { scriptedRun } from "../testing/scripted-run.ts";
import { giveUpOn } from "./giving-up.ts";
import { SharedPool } from "./shared-pool.ts";

const { signal } = new AbortController();
const request = {
  caller: { tenant: "default", user: "a" },
  document: "1",
  prefix: "x = ",
  suffix: "",
  snippets: [],
  stop: { kind: "line", maxTokens: 48 },
  healing: true,
  drafts: true,
  deadlineMs: 100,
  explain: false,
};

function open() {
  const { run, small } = scriptedRun({ small: () => ["1;", 0.5] });
  return { small, share: (changes) => new SharedPool({ ...run.tiers.small, ...changes }, run) };
}

test.each([
  [{ document: "2", caller: { tenant: "default", user: "b" }, deadlineMs: 5, explain: true }, 1],
  [{ drafts: false, handoff: { lead: "", text: "2", scores: [], typed: "" }, lateSnippets: [] }, 1],
  [{ giveUp: { kind: "product", below: 0.9 } }, 1],
  [{ prefix: "y = " }, 2],
  [{ healing: false }, 2],
  [{ lateSnippets: [{ path: "b.js", text: "b" }] }, 2],
  [{ stop: { kind: "line", maxTokens: 8 } }, 2],
])("a second request with %j makes %i calls in all", async (changes, calls) => {
  const { small, share } = open();
  const pool = share();
  await pool.generate(request, signal);
  await pool.generate({ ...request, ...changes }, signal);
  expect(small.asked).toHaveLength(calls);
  expect(new Set(small.all.map(({ document }) => document)).size).toBe(1);
});

test("late snippets that the prompt has no room for cost no second answer", async () => {
  const { small, share } = open();
  const generate = async (asked) => ({ ...(await small.generate(asked)), lateSnippetsUsed: 0 });
  const pool = share({ pool: { generate } });
  const first = await pool.generate(request, signal);
  const lateSnippets = [{ path: "b.js", text: "b" }];
  expect(await pool.generate({ ...request, lateSnippets }, signal)).toEqual(first);
  expect(small.asked).toHaveLength(1);
});

test("a later run shares the calls of the same model only", async () => {
  const { small, share } = open();
  const first = await share().generate(request, signal);
  expect(await share().generate(request, signal)).toEqual(first);
  expect(small.asked).toHaveLength(1);
  await share({ identity: "other" }).generate(request, signal);
  expect(small.asked).toHaveLength(2);
});

test("before a new call, the pool is shown the stretch's earlier prompts, which place its window", async () => {
  const { small, share } = open();
  await share().generate(request, signal);
  const resumed = share();
  await resumed.generate(request, signal);
  await resumed.generate({ ...request, prefix: "x = 1;\ny = " }, signal);
  expect(small.all.slice(1).map(({ prefix, stop }) => [prefix, stop.maxTokens])).toEqual([
    ["x = ", 0],
    ["x = 1;\ny = ", 48],
  ]);
});

test.each(["cancelled", "deadline"])("an answer that ended in %s is not kept", async (finish) => {
  const { share } = open();
  const pool = { generate: async () => ({ kind: "generated", text: "", scores: [], finish }) };
  await share({ pool }).generate(request, signal);
  expect((await share().generate(request, signal)).text).toBe("1;\n");
});

test("a tier that is gone is a fault, and not a miss", async () => {
  const generate = async () => ({ kind: "refused", reason: "unavailable" });
  const shared = open().share({
    pool: { generate, status: async () => ({ state: "off", problem: "no memory" }) },
  });
  await expect(shared.generate(request, signal)).rejects.toThrow("A model stopped answering: no memory");
  expect(shared.fault.code).toBe("engine-unavailable");
});

test.each([
  ["ab\ncd", 0.3, "ab", "doubt"],
  ["ab\ncd", 0.6, "a", "doubt"],
  ["ab\ncd", 0.1, "ab\ncd", "stop"],
  ["ab", 0.3, "ab", "stop"],
])("%j, at a half for each token, is given up below %d as %j", (text, below, left, finish) => {
  const scores = [...text].map((_, index) => ({ end: index + 1, probability: 0.5 }));
  expect(giveUpOn({ text, scores, finish: "stop" }, { kind: "product", below }, shouldGiveUp)).toMatchObject({
    text: left,
    scores: scores.slice(0, left.length),
    finish,
  });
});
