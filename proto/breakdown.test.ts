import { expect, test } from "vitest";
import { type Breakdown, listStages, nameMainCause, type TimedCall } from "./breakdown.ts";

const tokens = {
  promptTokens: 900,
  cachedTokens: 100,
  outputTokens: 7,
  draftTokens: 0,
  acceptedDraftTokens: 0,
};
const call = (changes: Partial<TimedCall>): TimedCall => ({
  ...{ tier: "small", finish: "stop", ms: 30, queueMs: 1, prefillMs: 10, decodeMs: 17, ...tokens },
  ...changes,
});
const breakdown = (changes: Partial<Breakdown>): Breakdown => ({
  ...{ traced: false, routerMs: 1000, contextMs: 0, secondSearchMs: 0, shared: false, calls: [] },
  ...changes,
});
const noWork = { queueMs: 0, prefillMs: 0, decodeMs: 0, promptTokens: 0 };

test("the stages add up to the latency", () => {
  expect(listStages(50, breakdown({ routerMs: 46, contextMs: 5, calls: [call({})] }))).toEqual([
    { stage: "forwarding", ms: 4 },
    { stage: "context", ms: 5 },
    { stage: "queue", call: 0, ms: 1 },
    { stage: "prefill", call: 0, ms: 10 },
    { stage: "decode", call: 0, ms: 17 },
    { stage: "transit", call: 0, ms: 2 },
    { stage: "unaccounted", ms: 11 },
  ]);
});

test.each<[string, Partial<Breakdown>]>([
  [
    "Most of the time, 900 ms of 1000 ms, went to waiting in the large tier's queue.",
    { calls: [call({}), call({ tier: "large", ms: 950, queueMs: 900 })] },
  ],
  [
    "the small tier reading the prompt, with 100 of its 900 tokens cached.",
    { calls: [call({ ms: 990, prefillMs: 960 })] },
  ],
  ["the small tier, which was busy.", { calls: [call({ ms: 990, finish: "busy", ...noWork })] }],
  ["the small tier, which did not answer.", { calls: [call({ ms: 990, finish: "deadline", ...noWork })] }],
  ["The largest part of the time, 400 ms of 1000 ms, went to forwarding", { routerMs: 600, contextMs: 300 }],
  ["the router's own work", {}],
])("%s", (sentence, changes) => {
  expect(nameMainCause(1000, breakdown(changes))).toContain(sentence);
});
