import { expect, test } from "vitest";
import { ReplayClock } from "./clocks.ts";

test("a pause does what falls due in order, and work that outlasts it lengthens it", async () => {
  let realMs = 0;
  const clock = new ReplayClock(() => realMs);
  const fired = [];
  const work = (takesMs) => async () => {
    fired.push(clock.now());
    await Promise.resolve();
    realMs += takesMs;
  };
  clock.after(9_000, work(4_000));
  clock.after(5_000, work(100));
  clock.after(6_000, work(0))();
  clock.after(20_000, work(0));
  await clock.pause(10_000);
  expect([fired, clock.now()]).toEqual([[5_000, 9_000], 13_000]);

  await clock.stop();
  await clock.pause(60_000);
  expect(fired).toHaveLength(2);
});

test("a call in the background gets the pause's real time", async () => {
  const clock = new ReplayClock();
  let finished = false;
  clock.attend(new Promise((resolve) => setTimeout(resolve, 5)).then(() => (finished = true)));
  await clock.pause(3_600_000);
  expect(finished).toBe(true);
});
