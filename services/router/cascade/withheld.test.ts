import { expect, test } from "vitest";
import { openPair, says } from "./testing/pair.ts";

const guess = says(["a", 0.9], [".b", 0.9], ["(c", 0.0001], [");", 1], ["\n", 1]);

test.each([
  ["before its doubtful token", "a.", {}, 0],
  ["up to that token", "a.b", {}, 0],
  ["into that token", "a.b(", {}, 1],
  ["against it", "x", {}, 1],
  ["with a manual trigger", "a.", { trigger: "manual" }, 1],
])("typing along a withheld answer, %s", async (_, typed, fields, calls) => {
  const { ask } = openPair(guess, guess);
  expect(await ask({ path: "a.js" })).toMatchObject({ text: "", reason: "unlikely" });
  const reply = await ask({ path: "a.js", prefix: `const x = ${typed}`, ...fields });
  expect(reply.calls).toHaveLength(calls);
});

test("the silence lasts over several keystrokes, and earns the dial nothing", async () => {
  const { router, small, ask } = openPair(guess, guess);
  for (const typed of ["", "a", "a.", "a.b"])
    expect(await ask({ path: "a.js", prefix: `const x = ${typed}` })).toMatchObject({ reason: "unlikely" });
  expect([small.asked.length, (await router.status()).routing.requests]).toEqual([1, 1]);
});
