import { expect, test } from "vitest";
import { scriptedPool } from "./testing/scripted-engine.ts";

const canary = "QZXJ7731";
const owner = { tenant: "t", user: "u", repositories: ["a"] };
const start = "save(x);\nsecret = ";
const written = { caller: owner, prefix: `${`${start}${canary};\n`.repeat(6)}${start}` };
const stop = { kind: "count", maxTokens: 16 };

/** All that a reply tells, but for times. */
function told({ text, scores, call, explanation }) {
  const { prefillMs, decodeMs, afterFirstTokenMs, ...counts } = call;
  return { text, scores, counts, explanation };
}

const others = [
  ["tenant", { ...owner, tenant: "other" }],
  ["developer", { ...owner, user: "other" }],
  ["set of repositories", { ...owner, repositories: ["b"] }],
  ["key that reads every repository", { tenant: "t", user: "u" }],
];

test.each(others.flatMap(([name, caller]) => [1, 2].map((slots) => [name, slots, caller])))(
  "another %s, on %d slots, computes what it would in a fresh pool",
  async (_, slots, caller) => {
    const { ask, engine } = await scriptedPool({ slots });
    await ask({ ...written, stop, drafts: caller.tenant !== owner.tenant });
    const [guess, same] = [start, written.prefix].map((prefix) => ({ caller, prefix, stop, explain: true }));
    const fresh = await scriptedPool({ slots });
    engine.passes = [];
    expect(told(await ask(guess))).toEqual(told(await fresh.ask(guess)));
    // Drafts that the model refused are in the passes too.
    const computed = engine.passes
      .flat()
      .flatMap(({ tokens }) => tokens.map((id) => engine.vocabulary.pieces[id]));
    expect(computed.join("")).toContain("secret");
    expect(computed.join("")).not.toContain(canary.slice(0, 3));
    expect(told(await ask(same))).toEqual(told(await fresh.ask(same)));
    expect((await ask({ ...written, stop })).call.cachedTokens).toBeGreaterThan(50);
  },
);

test("a forgotten tenant's work ends, and nothing of it stays in a slot, parked or as a draft", async () => {
  const { ask, forget, engine } = await scriptedPool({ slots: 2 });
  const kept = { caller: { tenant: "other", user: "u" }, prefix: "x = f(y);\nx = f(" };
  const first = await ask({ ...written, stop });
  for (const document of ["b", "c"]) await ask({ ...written, document });
  await ask(kept);
  expect(engine.savedBytes).toBeGreaterThan(100);

  const long = { ...written, stop: { kind: "count", maxTokens: 200 } };
  const underWay = ["c", "e", "f"].map((document) => ask({ ...long, document }));
  await forget({ tenant: "t" });
  expect((await Promise.all(underWay)).map(({ finish }) => finish)).toEqual(Array(3).fill("cancelled"));
  expect(
    engine.caches
      .flat()
      .map((id) => engine.vocabulary.pieces[id])
      .join(""),
  ).not.toContain("secret");
  expect(engine.savedBytes).toBeLessThan(40);

  expect(told(await ask({ ...written, stop }))).toEqual(told(first));
  const { call } = await ask(kept);
  expect(call.cachedTokens).toBeGreaterThanOrEqual(call.promptTokens - 1);
});
