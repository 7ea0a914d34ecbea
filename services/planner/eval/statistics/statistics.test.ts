import { expect, test } from "vitest";
import { attemptOf, callOf, caseOf } from "../report/testing/results.ts";
import type { Keystroke } from "../results.ts";
import { measureAccuracy, measureSpeed } from "./ablations.ts";
import { measureArms } from "./arms.ts";
import { createBootstrap, unknown } from "./bootstrap.ts";
import { measureDifferences } from "./differences.ts";
import { measureReplays } from "./replays.ts";

const range = (length: number) => Array.from({ length }, (_, index) => index);
const near = (value: number) => ({ value: expect.closeTo(value, 9) });

test("with a file a case, the interval is the binomial's", () => {
  const { value, low, high } = createBootstrap(range(400), String, 1).ratio((index) => index < 120);
  const margin = 1.96 * Math.sqrt((0.3 * 0.7) / 400);
  expect([value, low, high]).toEqual([0.3, expect.closeTo(0.3 - margin, 2), expect.closeTo(0.3 + margin, 2)]);
});

test("copies of a case within its file add no certainty, and the seed fixes the result", () => {
  const interval = (copies: number, seed: number) =>
    createBootstrap(range(40 * copies), (index) => String(index % 40), seed).ratio(
      (index) => (index % 40) ** 2,
    );
  expect(interval(10, 1)).toEqual(interval(1, 1));
  expect(interval(1, 2)).not.toEqual(interval(1, 1));
});

test("one file gives no interval, and none gives no figure", () => {
  expect(createBootstrap([1, 2], () => "a", 1).ratio((n) => n)).toEqual({ ...unknown, value: 1.5 });
  const empty = createBootstrap<number>([], String, 1);
  expect([empty.ratio((n) => n), empty.percentile((n) => n, 95)]).toEqual([unknown, unknown]);
});

test("a percentile is by nearest rank, among the items that count", () => {
  const sample = createBootstrap(range(200), (index) => String(index < 50), 1);
  // A resample is the first file twice, the second twice, or both.
  expect(sample.percentile((n) => (n < 100 ? n + 1 : undefined), 95)).toEqual({
    value: 95,
    low: 48,
    high: 98,
  });
});

const cases = [
  caseOf("a", { small: "r", large: "R", gain: "r", full: "r" }),
  caseOf("a", { small: "w", large: "R", gain: "R", full: "R" }),
  caseOf("b", { small: "w", large: "R", gain: "w", full: "wR" }),
  caseOf("b", { small: "w", large: "WR", gain: "q", full: "qW" }),
];

test("each arm's figures are those counted by hand", () => {
  expect(measureArms(cases, 1)).toMatchObject([
    {
      arm: "small",
      exactMatch: near(0.25),
      wrongShown: near(0.75),
      editSimilarity: near(0.625),
      passAt1: unknown,
    },
    { arm: "large", exactMatch: near(0.75), withinTwoTries: unknown, modelMsWithNetwork: near(1100) },
    { arm: "large-two-tries", withinTwoTries: near(1), largeCallsInTwoTries: near(1.25) },
    {
      arm: "gain",
      exactMatch: { value: 0.5, low: 0, high: 1 },
      largeCalls: near(0.25),
      savedChars: near(0.5),
    },
    { arm: "random-as-gain", exactMatch: near(0.375), largeCalls: near(0.25), modelMs: near(450) },
    { arm: "full", withinTwoTries: near(0.75), largeCalls: near(0.25), largeCallsInTwoTries: near(0.75) },
  ]);
});

test("differences are paired, and random routing takes each resample's own share", () => {
  expect(measureDifferences(cases, 1)).toMatchObject({
    gain: {
      exactMatchOverLarge: { value: -0.25, low: -0.5, high: 0 },
      // File a alone: 1 − 0.75 at a share of a half. File b alone: 0 − 0 at a share of none.
      exactMatchOverRandom: { value: 0.125, low: 0, high: 0.25 },
      largeCallsRatio: near(0.25),
      wrongShownChange: near(0),
    },
    confidence: { exactMatchOverLarge: unknown },
    largeOverSmall: { value: 0.5, low: 0.5, high: 0.5 },
    twoTriesOverLargeOne: near(0),
    twoTriesOverLargeTwo: near(-0.25),
  });
});

test("a case that one arm lacks is left out of the pair, and files of two sources are apart", () => {
  const uneven = [
    caseOf("a", { small: "r", large: "R" }),
    caseOf("a", { small: "w", large: "R" }, { source: "b" }),
  ];
  const { largeOverSmall } = measureDifferences([...uneven, caseOf("c", { small: "r" })], 1);
  expect(largeOverSmall).toEqual({ value: 0.5, low: 0, high: 1 });
});

test("retrieval is judged on the cross-file cases too", () => {
  const switched = ["rw", "rr", "ww", "rr"].map(([on = "", off = ""], index) => ({
    ...caseOf("a", {}, { crossFile: index < 2 }),
    on: attemptOf(on),
    off: attemptOf(off),
  }));
  expect(measureAccuracy({ name: "retrieval", arm: "small", cases: switched }, 1)).toMatchObject([
    { subset: "all", exactMatchGain: near(0.25), wrongShownGain: near(-0.25) },
    { subset: "cross-file", cases: 2, exactMatchOn: near(1), exactMatchOff: near(0.5) },
  ]);
});

test("a draft stage is judged by totals, so a long call weighs more", () => {
  const pairs = [
    { file: "a", on: callOf(2, 60), off: callOf(2, 50), sameText: true },
    { file: "b", on: callOf(8, 120), off: callOf(18, 150), sameText: false },
  ];
  expect(measureSpeed({ name: "handoff", pairs }, 1)).toMatchObject([
    { passesChange: near(-0.5), decodeMsChange: near(-0.1), sameText: near(0.5) },
  ]);
});

test("a replay counts its warm-ups, and adds the network only to large calls", () => {
  const stroke = (ms: number, largeCalls: number, modelCalls: number, cold = false): Keystroke => ({
    file: "a",
    cold,
    ms,
    source: "small",
    largeCalls,
    modelCalls,
  });
  const large = [stroke(4000, 1, 1, true), stroke(400, 1, 1), stroke(400, 1, 1), stroke(400, 1, 1)];
  const full = [stroke(1000, 0, 1, true), stroke(100, 0, 1), stroke(500, 1, 2), stroke(0, 0, 0)];
  const totals = { warmUps: 1, chars: 40, savedChars: 10 };
  const replays = [
    { arm: "large", keystrokes: large, ...totals },
    { arm: "full", keystrokes: full, ...totals },
  ] as const;
  expect(measureReplays([...replays], 1)[1]).toMatchObject({
    warm: {
      requests: 3,
      measured: { meanMs: near(200), p95Ms: near(500), meanChange: near(-0.5) },
      withNetwork: { p95Ms: near(700), meanChange: near(800 / 1800 - 1) },
    },
    cold: { measured: { meanChange: near(-0.75) } },
    largeCalls: 2,
    largeCallsRatio: near(0.5),
    largeCallsShare: near(2 / 3),
    typingSaved: near(0.25),
  });
});
