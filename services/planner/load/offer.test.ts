import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scriptKeystrokes } from "./keystrokes.ts";
import { offer } from "./offer.ts";
import { scoreStep } from "./score.ts";
import { Developer, Team } from "./team.ts";

const scripts = ["a.js", "b.js"].map((path) => ({
  path,
  keystrokes: Array.from({ length: scriptKeystrokes }, (_, i) => Buffer.from(`"prefix":"${i}"}`)),
}));
const call = { promptTokens: 100, cachedTokens: 90, outputTokens: 4 };
const reply = { source: "small", reason: "confident", calls: [call] };
const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Against a server that takes 100 ms for a request, one at a time. `oversleepMs` is the generator's own fault. */
async function run(timesMs: number[], { developers = 50, oversleepMs = 0 } = {}) {
  let free = Promise.resolve<unknown>(undefined);
  const send = () => {
    free = free.then(() => wait(100));
    return free.then(() => ({ reply }));
  };
  const clock = { now: Date.now, sleep: (ms: number) => wait(ms + oversleepMs) };
  const team = new Team(Array(developers).fill("key"), scripts);
  const samples = offer({ team, sender: { send }, shape: {}, clock }, timesMs, 1);
  await vi.runAllTimersAsync();
  return samples;
}

test("a slow server delays no request, so its queue shows in the latency", async () => {
  const samples = await run([0, 10, 20, 30, 40, 50]);
  expect(samples.map(({ lagMs }) => lagMs)).toEqual([0, 0, 0, 0, 0, 0]);
  expect(samples.map(({ latencyMs }) => latencyMs)).toEqual([100, 190, 280, 370, 460, 550]);
});

test("the generator's own delay counts in the latency, and is reported", async () => {
  const samples = await run([0, 500, 510], { oversleepMs: 200 });
  expect(samples.map(({ lagMs }) => lagMs)).toEqual([0, 200, 190]);
  expect(samples.map(({ latencyMs }) => latencyMs)).toEqual([100, 300, 390]);
  expect(scoreStep(samples, 1, { latencyMs: 1000, share: 1 }).generatorBehind).toBe(true);
});

test("a developer who is waiting types again only when all the others are too", async () => {
  const who = async (timesMs: number[], developers: number) =>
    (await run(timesMs, { developers })).map(({ developer }) => developer);
  expect(await who([0, 200, 400, 600, 800, 1000], 50)).toEqual([0, 1, 2, 3, 0, 1]);
  expect(await who([0, 1, 2, 3, 4, 5], 50)).toEqual([0, 1, 2, 3, 4, 5]);
  expect(await who([0, 1, 2], 1)).toEqual([0, 0, 0]);
});

test("nobody types faster than five times a second", () => {
  const team = new Team(Array(9).fill("key"), scripts);
  const regulars = team.regulars(1);
  for (const developer of regulars) developer.typedAtMs = 0;
  expect([199, 200].map((nowMs) => team.next(regulars, nowMs).number)).toEqual([4, 0]);
});

test("a developer types a script to its end, and then opens another file", () => {
  const developer = new Developer(0, "key", scripts);
  const bodies = Array.from({ length: 51 }, () => JSON.parse(developer.type({ deadlineMs: 9 }).toString()));
  expect(bodies.slice(49)).toEqual([
    { deadlineMs: 9, path: "0/a.js", prefix: "49" },
    { deadlineMs: 9, path: "0/b.js", prefix: "0" },
  ]);
});
