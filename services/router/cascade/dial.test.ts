import { expect, test } from "vitest";
import { Dial } from "./dial.ts";

const golden = (i) => (i * 0.6180339887) % 1;

/** Drives a dial as the router does. `next` gives an urgency, or "rejected". */
function drive(share, requests, next) {
  const dial = new Dial(share);
  const escalated = [];
  for (let i = 0; i < requests; i++) {
    const urgency = next(i);
    dial.earn();
    const wanted = urgency === "rejected" || dial.judge(urgency, dial.cutOff());
    const cause = urgency === "rejected" ? urgency : "doubt";
    if (!wanted || !dial.canAfford(cause)) continue;
    dial.spend(cause);
    escalated.push(urgency);
  }
  return escalated;
}

test.each([
  ["evenly spread doubts", (i) => golden(i)],
  ["doubts that are all slight", (i) => 0.01 + golden(i) / 20],
  ["doubts that are all grave", (i) => 0.9 + golden(i) / 10],
  ["one doubt over and over", () => 0.7],
  ["doubts that grow", (i) => (i + 1) / 1001],
  ["a rejection in five", (i) => (i % 5 === 0 ? "rejected" : golden(i))],
  ["nothing but rejections", () => "rejected"],
])("the share holds under %s", (_, next) => {
  for (const share of [0.1, 0.48, 0.8]) {
    const calls = drive(share, 1000, next).length;
    expect(calls).toBeLessThanOrEqual(1000 * share + 12);
    expect(calls).toBeGreaterThan(1000 * share * 0.9);
  }
});

test("the calls go to the most urgent", () => {
  expect(Math.min(...drive(0.3, 1000, golden))).toBeGreaterThan(0.62);
});

test("rejections come before doubts", () => {
  const calls = drive(0.3, 1000, (i) => (i % 4 === 0 ? "rejected" : golden(i)));
  expect(calls.filter((each) => each === "rejected")).toHaveLength(250);
});

test("an unused share is neither wasted on sure answers nor hoarded", () => {
  expect(drive(0.5, 1000, () => 0)).toEqual([]);
  expect(drive(0.5, 1100, (i) => (i < 1000 ? 0 : 1)).length).toBeLessThanOrEqual(62);
});

test("a run of manual requests holds back doubts, but not a rejection", () => {
  const dial = new Dial(0.48);
  for (let i = 0; i < 100; i++) dial.spend("manual");
  expect([dial.canAfford("doubt"), dial.canAfford("rejected")]).toEqual([false, true]);
});
