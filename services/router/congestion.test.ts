import { expect, test } from "vitest";
import { createAssembler } from "#services/assembler/assembler";
import { Congestion, leastCrowd } from "./congestion.ts";
import { createRouter } from "./router.ts";

/** Its timers run only when the test says so, as on an event loop that is busy. */
function busyClock() {
  let nowMs = 0;
  const timers = new Set<{ dueMs: number; work(): unknown }>();
  return {
    now: () => nowMs,
    after(ms, work) {
      const timer = { dueMs: nowMs + ms, work };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    turn(ms) {
      nowMs += ms;
      for (const timer of [...timers]) if (timer.dueMs <= nowMs && timers.delete(timer)) timer.work();
    },
  };
}

function crowd(size) {
  const clock = busyClock();
  const congestion = new Congestion(clock);
  return { clock, congestion, leaves: Array.from({ length: size }, () => congestion.enter("flood")) };
}

test.for([
  ["a crowd on a slow loop", leastCrowd, 100, true],
  ["a crowd that only waits for workers", 1000, 5, false],
  ["a few requests after a stall", leastCrowd - 1, 2000, false],
])("%s", ([, size, turnMs, refused]) => {
  const { clock, congestion } = crowd(size);
  clock.turn(turnMs);
  expect(congestion.refuses("flood")).toBe(refused);
});

test("it spares a quiet tenant, and ends when the loop is quick again or the crowd has gone", () => {
  const { clock, congestion, leaves } = crowd(2 * leastCrowd);
  congestion.enter("quiet");
  clock.turn(100);
  expect(["flood", "quiet", "new"].map((tenant) => congestion.refuses(tenant))).toEqual([true, false, false]);
  clock.turn(5);
  expect(congestion.refuses("flood")).toBe(false);
  clock.turn(100);
  for (const leave of leaves) leave();
  expect(congestion.refuses("flood")).toBe(false);
});

test("a congested router answers busy with no model call", async () => {
  const clock = busyClock();
  const held = [];
  const small = {
    status: async () => ({ state: "ready" }),
    generate: () => new Promise((resolve) => held.push(resolve)),
  };
  const router = createRouter({ small, assembler: createAssembler(), clock });
  const ask = (user) =>
    router.complete({ caller: { tenant: "default", user }, prefix: "a = " }, new AbortController().signal);
  const running = Array.from({ length: leastCrowd }, (_, index) => ask(`user-${index}`));
  await expect.poll(() => held.length).toBe(leastCrowd);
  clock.turn(100);
  expect(await ask("late")).toMatchObject({ source: "none", reason: "busy", calls: [] });
  for (const resolve of held.splice(0)) resolve({ kind: "refused", reason: "unavailable" });
  await Promise.all(running);
  void ask("late");
  await expect.poll(() => held.length).toBe(1);
});
