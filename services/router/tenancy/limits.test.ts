import { expect, test, vi } from "vitest";
import { idleMs } from "../pinned-context.ts";
import { scriptedDirectory } from "../testing/directory.ts";
import { callerOf, openTenants } from "../testing/tenants.ts";

const manual = { trigger: "manual" };
const budget = (amount, unit = "calls", period = "day") => ({ largeBudget: { amount, unit, period } });

test("the rate allows a minute's burst, and Retry-After is when the next request fits", async () => {
  const { ask } = await openTenants({ requestsPerMinute: 3 });
  for (const user of ["one", "two", "three"]) await ask({ caller: callerOf("a", user) });
  await expect(ask()).rejects.toMatchObject({ code: "rate-limited", retryAfterSeconds: 20 });
  expect((await ask({ caller: callerOf("b") })).source).toBe("small");
  await vi.advanceTimersByTimeAsync(19_000);
  await expect(ask()).rejects.toMatchObject({ retryAfterSeconds: 1 });
  await vi.advanceTimersByTimeAsync(1000);
  expect((await ask()).source).toBe("small");
  await expect(ask()).rejects.toMatchObject({ retryAfterSeconds: 20 });
});

test.each([["a.js"], [undefined]])(
  "at the concurrency limit a keystroke may join or supersede its own request, with path %s",
  async (path) => {
    const { ask, small } = await openTenants({ concurrency: 1, requestsPerMinute: 4 });
    small.mode = "waits";
    const replies = [ask({ path }), ask({ path }), ask({ path, prefix: "x = y" })];
    const others = [{ path: "b.js" }, { path, caller: callerOf("a", "other") }];
    for (const other of others) await expect(ask(other)).rejects.toThrow("under way at once, 1");
    await vi.advanceTimersByTimeAsync(0);
    small.mode = "answers";
    small.release();
    expect((await Promise.all(replies)).map(({ source }) => source)).toEqual(["none", "none", "small"]);
    expect((await ask(others[0])).source).toBe("small");
  },
);

test("each tenant follows the server's dial within its own bounds", async () => {
  const { ask, router, setPolicy } = await openTenants({ dial: { min: 0.1, max: 0.5 } });
  const dials = () =>
    Promise.all(
      [callerOf("a"), callerOf("b"), undefined].map(
        async (caller) => (await router.status({ caller })).routing.dial,
      ),
    );
  expect(await dials()).toEqual([0.4, 0.4, 0.4]);
  router.turnDial(0);
  expect(await dials()).toEqual([0.1, 0, 0]);
  router.turnDial(1);
  expect(await dials()).toEqual([0.5, 1, 1]);
  await setPolicy({ dial: { min: 0, max: 0 } });
  expect([(await ask()).calls.length, (await ask({ caller: callerOf("b") })).calls.length]).toEqual([1, 2]);
  expect(() => router.turnDial(Number.NaN)).toThrow("from 0 to 1");
});

test.each([
  ["a doubt", {}],
  ["a manual request", manual],
  ["an override", { overrides: { tier: "large" } }],
])("with the budget spent, %s gets the small tier", async (_, fields) => {
  const { ask, router, large } = await openTenants(budget(1));
  router.turnDial(1);
  await ask({ ...fields, path: "first.js" });
  expect(await ask(fields)).toMatchObject({ source: "small", text: "getName(id);", reason: "over-budget" });
  expect(large.asked).toHaveLength(1);
  expect((await ask({ ...manual, caller: callerOf("b") })).source).toBe("large");
});

test("nor does a rejection, a stand-in or an idle warm-up reach the large tier", async () => {
  const { ask, router, small, large } = await openTenants(budget(1));
  await ask(manual);
  await vi.advanceTimersByTimeAsync(300);
  const snippets = [{ path: "b.js", text: "changed" }];
  expect(await ask({ prefix: "x = s", snippets })).toMatchObject({ source: "small", reason: "over-budget" });
  await ask({ prefix: "x = sz", snippets: [{ path: "b.js", text: "again" }] });
  await vi.advanceTimersByTimeAsync(idleMs);
  expect(small.asked.at(-1).stop.maxTokens).toBe(0);
  small.mode = "busy";
  expect(await ask({ path: "c.js" })).toMatchObject({ source: "none", reason: "over-budget" });
  expect([large.asked.length, (await router.status()).routing.largeCalls.made]).toEqual([1, 1]);
});

test("requests at once cannot overdraw a budget of calls, and a refused call costs nothing", async () => {
  const { ask, large } = await openTenants(budget(2));
  large.mode = "busy";
  await ask(manual);
  large.mode = "answers";
  await Promise.all([1, 2, 3, 4].map((file) => ask({ ...manual, path: `${file}.js` })));
  expect(large.asked).toHaveLength(2);
});

test.each([
  ["day", Date.UTC(2030, 0, 30), ["large", "small", "large", "large"]],
  ["month", Date.UTC(2030, 0, 1), ["large", "small", "small", "large"]],
])(
  "a budget of tokens a %s survives a restart, and resets by the calendar",
  async (period, sinceMs, expected) => {
    const directory = scriptedDirectory();
    directory.spent = [{ tenant: "a", sinceMs, calls: 9, tokens: 88 }];
    const { ask } = await openTenants(budget(100, "tokens", period), { directory });
    const sources = [];
    for (const time of ["01-30T12:00", "01-30T23:59", "01-31T00:00", "02-01T00:00"]) {
      vi.setSystemTime(`2030-${time}Z`);
      sources.push((await ask(manual)).source);
    }
    expect(sources).toEqual(expected);
  },
);

test("a budget counts as spent until the ledger has said how much is left", async () => {
  const directory = scriptedDirectory();
  directory.spending = () => Promise.reject(new Error("locked"));
  const { ask } = await openTenants(budget(5), { directory });
  expect((await ask(manual)).reason).toBe("over-budget");
  directory.spending = async () => [];
  await vi.advanceTimersByTimeAsync(10_000);
  expect((await ask(manual)).source).toBe("large");
});
