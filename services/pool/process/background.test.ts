import { expect, test, vi } from "vitest";
import { startInBackground } from "./background.ts";

const refused = { kind: "refused", reason: "unavailable" };

test("a tier that cannot start is down, says so once, and is tried again until it serves", async () => {
  const ready = { status: async () => ({ state: "ready" }), generate: async () => "answer", close: vi.fn() };
  const start = vi
    .fn()
    .mockRejectedValueOnce(new Error("No hub."))
    .mockRejectedValueOnce(new Error("No hub."))
    .mockResolvedValue(ready);
  const problems = [];
  const pool = startInBackground(start, (problem) => problems.push(problem), { first: 50, longest: 50 });
  const loading = pool.status();
  await pool.settled;
  expect([await loading, await pool.status()]).toEqual([
    { state: "loading" },
    { state: "down", problem: "No hub." },
  ]);
  expect(await pool.generate()).toEqual(refused);
  await vi.waitFor(async () => expect(await pool.generate()).toBe("answer"), 10_000);
  expect([problems, await pool.status()]).toEqual([["No hub."], { state: "ready" }]);
  await pool.close();
  expect(ready.close).toHaveBeenCalledOnce();
});

test("closing ends a start that is under way, and is no problem", async () => {
  const start = (signal) =>
    new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const onProblem = vi.fn();
  const pool = startInBackground(start, onProblem);
  await pool.close();
  expect([await pool.status(), await pool.generate()]).toEqual([{ state: "off" }, refused]);
  expect(onProblem).not.toHaveBeenCalled();
});
