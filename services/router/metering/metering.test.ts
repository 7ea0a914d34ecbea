import { expect, test, vi } from "vitest";
import { idleMs } from "../pinned-context.ts";
import { callerOf, oneCall, openTenants } from "../testing/tenants.ts";

test("a request is one event, with its work and none of the client's text", async () => {
  const { ask, router, events } = await openTenants();
  router.turnDial(1);
  const { id, source, reason } = await ask({ dialect: "tabby", language: "CANARY" });
  const head = { kind: "completion", id, atMs: Date.now(), tenant: "a", user: "dev", language: "javascript" };
  const facts = { dialect: "tabby", source, reason, latencyMs: 0, answered: true, cancelled: false };
  const [{ breakdown, ...event }, ...more] = await events("completion");
  expect([event, ...more]).toEqual([{ ...head, ...facts, small: oneCall, large: oneCall }]);
  expect(breakdown.calls).toMatchObject([{ tier: "small" }, { tier: "large" }]);
  expect(JSON.stringify(breakdown)).not.toContain("CANARY");
});

test.each([
  [
    "both stay",
    [],
    [
      [true, false, 1],
      [true, false, 0],
    ],
  ],
  [
    "the first leaves",
    [0],
    [
      [false, false, 1],
      [true, false, 0],
    ],
  ],
  [
    "both leave",
    [0, 1],
    [
      [false, true, 1],
      [false, true, 0],
    ],
  ],
])(
  "a shared generation is billed once, and is cancelled only if nobody takes it: %s",
  async (_, leaving, expected) => {
    const { ask, small, events } = await openTenants();
    small.mode = "waits";
    const clients = [new AbortController(), new AbortController()];
    const replies = clients.map(({ signal }) => ask({}, signal));
    await vi.advanceTimersByTimeAsync(0);
    for (const index of leaving) clients[index].abort();
    small.release();
    await Promise.all(replies);
    const seen = (await events("completion")).map((each) => [
      each.answered,
      each.cancelled,
      each.small?.calls ?? 0,
    ]);
    expect(seen).toEqual(expected);
  },
);

test("a superseded request is answered, and its work is apart", async () => {
  const { ask, small, events } = await openTenants();
  small.mode = "waits";
  const first = ask();
  await vi.advanceTimersByTimeAsync(0);
  small.mode = "answers";
  await Promise.all([first, ask({ prefix: "x = y" })]);
  const superseded = (await events("completion")).filter(({ cancelled }) => cancelled);
  expect(superseded).toMatchObject([{ reason: "superseded", answered: true, small: oneCall }]);
});

test("a large call that never returns counts, in the ledger and against the budget", async () => {
  const { ask, large, events } = await openTenants({
    largeBudget: { amount: 1, unit: "calls", period: "month" },
  });
  large.mode = "hangs";
  const reply = ask({ trigger: "manual" });
  await vi.advanceTimersByTimeAsync(15_000);
  expect((await reply).reason).toBe("large-late");
  expect(await events("completion")).toMatchObject([
    { large: { calls: 1, promptTokens: 0 }, cancelled: false },
  ]);
  expect((await ask({ trigger: "manual" })).reason).toBe("over-budget");
});

test("warm-ups, idle or asked for, are no requests", async () => {
  const { ask, events } = await openTenants();
  for (const text of ["a", "ab"]) await ask({ prefix: `x = ${text}`, snippets: [{ path: "b.js", text }] });
  await vi.advanceTimersByTimeAsync(idleMs);
  expect(await events("warm-up")).toMatchObject([{ tenant: "a", user: "dev", small: oneCall }]);
  await ask({ warmUp: true, snippets: [{ path: "b.js", text: "abc" }], prefix: "y = " });
  await vi.advanceTimersByTimeAsync(0);
  expect([(await events("warm-up")).length, (await events("completion")).length]).toEqual([2, 2]);
});

test("a request over the limit counts only where it gets a 200", async () => {
  const { ask, events } = await openTenants({ requestsPerMinute: 1 });
  await ask();
  for (const fields of [{ dialect: "openai" }, { dialect: "infill" }, { dialect: "infill", warmUp: true }])
    await expect(ask(fields)).rejects.toMatchObject({ code: "rate-limited" });
  expect((await events("completion")).slice(1)).toMatchObject([
    { dialect: "infill", reason: "rate-limited", source: "none", answered: true, cancelled: false },
  ]);
});

test("silence closes a suggestion unprompted, and a late report replaces that", async () => {
  const { ask, router, recorded, events } = await openTenants();
  const [{ id }, atMs] = [await ask(), Date.now()];
  const remainder = await ask({ prefix: "x = g" });
  await vi.advanceTimersByTimeAsync(61_000);
  expect(recorded.at(-1).outcome).toBe("unknown");
  for (const outcome of ["accepted", "accepted", "shown"])
    await router.feedback({ caller: callerOf("a"), id: remainder.id, outcome });
  const outcomes = await events("outcome");
  expect(outcomes).toMatchObject([
    { completion: id, atMs, source: "small", outcome: "unknown" },
    { completion: id, atMs, source: "small", outcome: "explicit-accepted", replaces: "unknown" },
  ]);
  expect(new Set(recorded.map((event) => event.id)).size).toBe(4);
});

test("closing records the running request and the open suggestion", async () => {
  const { ask, router, small, recorded } = await openTenants();
  await ask();
  small.mode = "waits";
  void ask({ path: "b.js" });
  await vi.advanceTimersByTimeAsync(0);
  await router.close();
  expect(recorded).toMatchObject([
    { cancelled: false },
    { outcome: "unknown" },
    { cancelled: true, small: oneCall },
  ]);
});

test("a warm-up with no path or text is for the caller's last place, and nobody else's", async () => {
  const { ask, small } = await openTenants();
  await ask({ path: undefined });
  const warmUp = { warmUp: true, path: undefined, prefix: "", snippets: [{ path: "b.js", text: "new" }] };
  await ask({ ...warmUp, caller: callerOf("a", "other") });
  await ask(warmUp);
  const { document } = small.asked[0];
  expect(small.asked.slice(1)).toMatchObject([{ document, prefix: "x = ", snippets: warmUp.snippets }]);
});
