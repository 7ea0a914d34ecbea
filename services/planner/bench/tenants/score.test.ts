import { expect, test } from "vitest";
import { score } from "./score.ts";

const warm = (wallMs, fields = {}) => ({ wallMs, cold: false, served: true, ...fields });
const twenty = (slowMs) => [...Array.from({ length: 18 }, () => warm(50)), warm(slowMs), warm(900)];
const observed = (waits, rest = {}) => ({ waits, alone: [], beside: [], ...rest });
const idle = observed([warm(5000, { cold: true }), ...twenty(100)]);

test.each([
  [200, 2, "met"],
  [201, 2.01, "short"],
])("a warm p95 of %d ms against 100 ms is judged with the cold requests apart", (p95, ratio, verdict) => {
  const waits = [warm(4000, { cold: true }), ...twenty(p95)];
  expect(score("cold", observed(waits), idle)).toMatchObject({
    warmMs: { count: 20, p50: 50, p95 },
    coldMs: { count: 1, p50: 4000 },
    answeredShare: 20 / 21,
    ratio,
    verdict,
  });
});

test("quick refusals do not meet the target", () => {
  const waits = [warm(1, { served: false }), warm(50)];
  expect(score("overflow", observed(waits), idle)).toMatchObject({ answeredShare: 0.5, verdict: "short" });
});

test("the flooder's rates are over the time of all rounds", () => {
  const beside = [
    { ms: 1000, answers: 1, refusals: 0, tokens: 100 },
    { ms: 3000, answers: 7, refusals: 2, tokens: 900 },
  ];
  const { flooderPerSecond } = score("cold", observed(twenty(100), { beside }), idle);
  expect(flooderPerSecond.beside).toEqual({ answers: 2, refusals: 0.5, tokens: 250 });
});
