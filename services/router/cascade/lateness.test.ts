import { expect, test } from "vitest";
import { VirtualClock } from "../testing/virtual-clock.ts";
import { openPair, says, saysWith } from "./testing/pair.ts";

const unsure = saysWith(0.05, "small();");
const earlyDoubt = says(["a", 0.2], [".b", 0.3], [".c", 0.4], ["();", 1], ["\n", 1]);
const good = saysWith(0.6, "large();");
const definition = { path: "b.js", text: "function small()" };
const assembler = { refine: async () => ({ snippets: [definition], definesTypedName: true }) };

/** The small tier needs `smallMs` for each answer, and the large one returns `overdueMs` after its deadline. */
function openSlowPair(script, options, { smallMs, overdueMs = 0 }) {
  const clock = new VirtualClock();
  const pair = openPair(script, "late", { ...options, clock });
  const [small, large] = [pair.small.generate, pair.large.generate];
  pair.small.generate = async (request, signal) => {
    await clock.advance(Math.min(smallMs, request.deadlineMs));
    pair.small.script = request.deadlineMs < smallMs ? "late" : script;
    return small(request, signal);
  };
  pair.large.generate = async (request, signal) => {
    await clock.advance(request.deadlineMs + overdueMs);
    return large(request, signal);
  };
  return pair;
}

test.each([
  ["stopped early by the paper's rule", earlyDoubt, { routing: { policy: "confidence" } }, "a.b.c();"],
  ["yet to see the name being typed", unsure, { assembler }, "small();"],
])("a late large tier leaves time for a small tier that was %s", async (_, script, options, text) => {
  const { small, ask } = openSlowPair(script, options, { smallMs: 300 });
  expect(await ask()).toMatchObject({ text, source: "small", reason: "large-late" });
  expect(small.asked[1].deadlineMs).toBeGreaterThanOrEqual(300);
});

test("when the small tier's second answer is late too, its first is shown", async () => {
  const reply = await openSlowPair(unsure, { assembler }, { smallMs: 1400 }).ask();
  expect(reply).toMatchObject({ text: "small();", source: "small", reason: "large-late" });
  expect(reply.calls.map(({ tier }) => tier)).toEqual(["small", "large", "small"]);
});

test("waiting for a large tier that has hung does not come out of the small tier's time", async () => {
  const { ask } = openSlowPair(unsure, {}, { smallMs: 550, overdueMs: 200 });
  expect(await ask({ trigger: "manual", deadlineMs: 2000 })).toMatchObject({
    text: "small();",
    reason: "large-late",
  });
});

test("a late snippet that both tiers read is explained once", async () => {
  const { explanation } = await openPair(unsure, "late", { assembler }).ask({ explain: true });
  expect(explanation.snippets).toEqual([definition]);
});

test.each(["typing", "manual"])(
  "a %s request given up during its search spends no large call",
  async (trigger) => {
    const gone = new AbortController();
    const refine = async () => {
      gone.abort();
      return { snippets: [], definesTypedName: false };
    };
    const { router, large, ask } = openPair(unsure, good, { assembler: { refine } });
    expect(await ask({ trigger }, gone.signal)).toMatchObject({ text: "", reason: "superseded" });
    expect(large.asked).toEqual([]);
    expect((await router.status()).routing.largeCalls).toEqual({ wanted: 0, made: 0, shed: 0, warmUps: 0 });
  },
);

test("a small call that never started does not make the large tier seem cold", async () => {
  const { small, ask } = openPair(unsure, good);
  small.promptTokens = 900;
  expect((await ask({ path: "a.js", deadlineMs: 60_000 })).source).toBe("large");
  const { generate } = small;
  small.generate = async () => {
    const call = { tier: "small", promptTokens: 900, cachedTokens: 0, prefillMs: 0 };
    return { kind: "generated", text: "", scores: [], finish: "cancelled", call };
  };
  await ask({ path: "a.js", prefix: "const y = " });
  Object.assign(small, { generate, cachedTokens: 895 });
  expect((await ask({ path: "a.js", prefix: "const z = " })).reason).toBe("low-confidence");
});
