import { expect, test, vi } from "vitest";
import { TenantReport } from "#proto/limiting";
import { scriptedDirectory } from "../testing/directory.ts";
import { callerOf, openTenants } from "../testing/tenants.ts";
import { seatLeaseMs } from "./limiter.ts";
import { gatherMs } from "./sharing.ts";

const transitMs = 2;
/** The longest that a router may be behind another. */
const lagMs = gatherMs + transitMs;
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const budget = (amount, unit = "calls") => ({ largeBudget: { amount, unit, period: "day" } });

/** Routers in virtual time, whose reports take `transitMs`. */
async function openRouters(policy, count) {
  const [directory, listeners, routers] = [scriptedDirectory(), new Map(), []];
  const net = {
    routers,
    sent: 0,
    kill: (index) => listeners.delete(index),
    async add() {
      const id = routers.length;
      const reports = {
        send(tenants) {
          if (!listeners.has(id)) return;
          net.sent++;
          const copy = JSON.parse(JSON.stringify(tenants)).map((each) => TenantReport.parse(each));
          for (const [other, hear] of listeners)
            if (other !== id) setTimeout(() => hear(`${id}`, copy), transitMs);
        },
        listen: (listener) => listeners.set(id, listener) && (() => {}),
      };
      routers.push(await openTenants(policy, { directory, reports }));
      return routers[id];
    },
  };
  while (routers.length < count) await net.add();
  return net;
}

let files = 0;
const attempt = (router, fields) =>
  router.ask({ path: `${files++}.js`, ...fields }).then(
    ({ source }) => source,
    ({ code }) => code,
  );
const admitted = (results) => results.filter((result) => result !== "rate-limited").length;

/** One request every `everyMs`, to the routers in turn. */
async function offer(routers, count, everyMs, fields) {
  const results = [];
  for (let index = 0; index < count; index++) {
    results.push(await attempt(routers[index % routers.length], fields));
    await pass(everyMs);
  }
  return results;
}

test.each([1, 2, 3])(
  "a tenant that uses %i of three routers gets its whole rate, and no more",
  async (used) => {
    const { routers } = await openRouters({ requestsPerMinute: 30 }, 3);
    expect(admitted(await offer(routers.slice(0, used), 50, lagMs))).toBe(30);
    for (const router of routers) expect(await attempt(router)).toBe("rate-limited");
  },
);

test("a flood overshoots by at most what the others admit in one lag, with few reports", async () => {
  const net = await openRouters({ requestsPerMinute: 200 }, 3);
  const count = admitted(await offer(net.routers, 290, 1));
  expect(count).toBeGreaterThan(200);
  expect(count).toBeLessThanOrEqual(200 + (2 / 3) * lagMs);
  expect(net.sent).toBeLessThan(count);
});

test("a burst at one instant takes a bucket on each router, and the refills pay it back", async () => {
  const { routers } = await openRouters({ requestsPerMinute: 6 }, 3);
  const burst = routers.flatMap((router) => Array.from({ length: 8 }, () => attempt(router)));
  expect(admitted(await Promise.all(burst))).toBe(18);
  await pass(lagMs);
  await expect(routers[0].ask()).rejects.toMatchObject({ retryAfterSeconds: 130 });
  // In 295 s, one process would admit the 6 of its bucket and 29 refills.
  expect(18 + admitted(await offer(routers, 60, 5000))).toBe(35);
});

test("seats count on every router while they are held, and a dead router's come free", async () => {
  const { routers, kill } = await openRouters({ concurrency: 2 }, 3);
  const [first, second, third] = routers;
  first.small.mode = second.small.mode = "waits";
  const held = [first, second].map((router) => attempt(router, { deadlineMs: 60_000 }));
  await pass(3 * seatLeaseMs);
  for (const router of routers) expect(await attempt(router)).toBe("rate-limited");

  second.small.release();
  await held[1];
  await pass(transitMs);
  third.small.mode = "waits";
  void attempt(third, { deadlineMs: 60_000 });
  await pass(transitMs);
  second.small.mode = "answers";
  expect([third.small.asked.length, await attempt(second)]).toEqual([1, "rate-limited"]);
  kill(0);
  await pass(seatLeaseMs + lagMs);
  expect(await attempt(second)).toBe("small");
});

test.each([
  [budget(5), 5],
  [budget(30, "tokens"), 3],
])("the budget %j is spent once, with no word from the ledger", async (policy, calls) => {
  const { routers } = await openRouters(policy, 3);
  const sources = await offer(routers, 12, lagMs, { trigger: "manual" });
  expect(sources).toEqual([...Array(calls).fill("large"), ...Array(12 - calls).fill("small")]);
});

test("a router that starts later is given what a dead one used, and other tenants lose nothing", async () => {
  const net = await openRouters({ requestsPerMinute: 5, ...budget(2) }, 2);
  await offer(net.routers.slice(0, 1), 3, lagMs, { trigger: "manual" });
  net.kill(0);
  const late = await net.add();
  await offer([late], 1, 2 * lagMs);
  expect(await offer([late], 2, lagMs, { trigger: "manual" })).toEqual(["small", "rate-limited"]);
  expect(await attempt(late, { caller: callerOf("b"), trigger: "manual" })).toBe("large");
});

test("routers that come and go escalate the very requests that one process does", async () => {
  const net = await openRouters({}, 2);
  const alone = await openTenants();
  const escalations = { alone: [], together: [] };
  for (let index = 0; index < 120; index++) {
    if (index === 60) await net.add();
    // The newcomer hears of the tenant through the others, and then takes every request.
    const router = net.routers[index > 62 ? 2 : Number(index % 3 === 0)];
    for (const [name, each] of Object.entries({ alone, together: router })) {
      each.small.probability = 0.05 + ((index * 37) % 80) / 100;
      escalations[name].push((await each.ask({ path: `${index}.js` })).calls.length === 2);
    }
    await pass(2 * lagMs);
  }
  expect(escalations.together).toEqual(escalations.alone);
  expect(escalations.alone.filter(Boolean).length / 120).toBeCloseTo(0.4, 1);
});
