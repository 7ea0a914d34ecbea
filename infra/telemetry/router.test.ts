import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { listStages } from "#proto/breakdown";
import { callerOf, openTenants } from "#services/router/testing/tenants";
import { readMetrics } from "../../e2e/telemetry/scrape.ts";
import { type Sdk, startSdk } from "./sdk.ts";

let sdk: Sdk;
const read = async () => readMetrics(await sdk.scrape()).value;

beforeEach(async () => {
  const identity = { role: "router", version: "1", instance: "router-1" };
  sdk = await startSdk({ identity, routes: true, exports: undefined, warn() {} });
});
afterEach(() => sdk.close());

test("the large calls wanted are those made and those shed, whoever shed them", async () => {
  const { ask, large } = await openTenants({ largeBudget: { amount: 2, unit: "calls", period: "day" } });
  for (const [index, mode] of ["answers", "busy", "answers", "answers"].entries()) {
    large.mode = mode;
    await ask({ trigger: "manual", path: `${index}.js` });
  }
  const value = await read();
  expect(value("tandem_routed_requests_total")).toBe(4);
  expect(value("tandem_large_calls_wanted_total", { cause: "manual" })).toBe(4);
  expect(value("tandem_large_calls_made_total")).toBe(2);
  const shed = (reason: string) => value("tandem_large_calls_shed_total", { reason });
  expect(["large-busy", "over-budget", "over-dial"].map(shed)).toEqual([1, 1, 0]);
});

test("a replaced outcome lowers no counter, even once its tenant is gone", async () => {
  const { ask, router, directory, access } = await openTenants();
  router.turnDial(0);
  const { id } = await ask();
  for (const outcome of ["accepted", "rejected"] as const)
    await router.feedback({ caller: callerOf("a"), id, outcome });
  directory.removeTenant("a");
  await access.refresh();
  const value = await read();
  const both = (outcome: string) =>
    ["tandem_outcomes_total", "tandem_outcomes_replaced_total"].map((name) =>
      value(name, { source: "small", evidence: "explicit", outcome }),
    );
  expect([both("accepted"), both("rejected")]).toEqual([
    [1, 1],
    [1, 0],
  ]);
});

test("usage is buffered until the ledger takes it", async () => {
  const { ask, router } = await openTenants();
  await ask();
  expect((await read())("tandem_usage_events_buffered")).toBe(1);
  await router.flush();
  expect((await read())("tandem_usage_events_buffered")).toBe(0);
});

test("a tier that hangs is charged with the wait, and so is a request that is shared", async () => {
  const { ask, small, events } = await openTenants();
  small.mode = "hangs";
  const replies = Promise.all([ask({ deadlineMs: 1000 }), ask({ deadlineMs: 1000 })]);
  await vi.advanceTimersByTimeAsync(1200);
  await replies;
  const stages = (await events("completion")).map(({ latencyMs, breakdown }) =>
    listStages(latencyMs, breakdown),
  );
  expect(stages).toEqual([[{ stage: "silence", call: 0, ms: 1200 }], [{ stage: "shared", ms: 1200 }]]);
  expect((await read())("tandem_completion_duration_seconds_sum", { source: "none" })).toBe(2.4);
});
