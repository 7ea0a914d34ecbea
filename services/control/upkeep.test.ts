import { expect, test, vi } from "vitest";
import type { Clock } from "#proto/clock";
import { createUpkeep } from "./upkeep.ts";

test("a failed chore is reported, and stops neither the next one nor the next round", async () => {
  const events: string[] = [];
  const due = new Map<() => Promise<void>, number>();
  const clock: Clock = {
    now: () => 0,
    after(ms, work) {
      due.set(work, ms);
      return () => due.delete(work);
    },
  };
  const chores = {
    sweep: () => Promise.reject(new Error("no broom")),
    dust: async () => void events.push("dusted"),
  };
  const upkeep = createUpkeep(chores, (message) => events.push(message), clock);
  upkeep.start();
  await vi.waitFor(() => expect([...due.values()]).toEqual([3_600_000]));
  const [nextRound] = due.keys();
  due.clear();
  await nextRound?.();
  expect(events).toEqual(["Could not sweep: no broom", "dusted", "Could not sweep: no broom", "dusted"]);
  await upkeep.stop();
  expect(due.size).toBe(0);
});
