import { expect, test } from "vitest";
import { LoadStep } from "#proto/capacity";
import { fateOf, scoreStep } from "./score.ts";

const target = { latencyMs: 500, share: 0.75 };
const call = { promptTokens: 100, cachedTokens: 90, outputTokens: 4 };
const sample = (outcome: object, latencyMs = 100) => ({ developer: 0, lagMs: 1, latencyMs, outcome });
const reply = (source: string, reason: string, calls: object[] = [], latencyMs = 100) =>
  sample({ reply: { source, reason, calls } }, latencyMs);

test.each([
  ["useful", reply("small", "confident", [call], 500)],
  ["useful", reply("none", "unlikely", [call])],
  ["late", reply("small", "confident", [call], 501)],
  ["late", reply("small", "deadline", [call])],
  ["late", reply("remainder", "following", [], 501)],
  ["remainder", reply("remainder", "following")],
  ["remainder", reply("none", "retry")],
  ["skipped", reply("none", "inside-word")],
  ["shed", reply("none", "busy")],
  ["shed", sample({ status: 429, problem: "" })],
  ["superseded", reply("none", "superseded", [call])],
  ["failed", reply("none", "unavailable")],
  ["failed", sample({ status: 0, problem: "socket hang up" })],
])("case %#: %s", (fate, each) => {
  expect(fateOf(each, target)).toBe(fate);
});

test("requests that needed no model neither raise the useful rate nor hide refusals", () => {
  const step = scoreStep(
    [
      reply("small", "confident", [call], 100),
      reply("small", "confident", [{ promptTokens: 300, cachedTokens: 0, outputTokens: 8 }], 300),
      reply("small", "confident", [call], 900),
      reply("none", "busy", [], 3),
      ...Array(16).fill(reply("remainder", "following", [], 1)),
    ],
    2,
    target,
  );
  expect(LoadStep.parse(step)).toMatchObject({
    offeredPerSecond: 10,
    usefulPerSecond: 1,
    usefulShare: 0.5,
    workerShare: 0.15,
    fates: { useful: 2, late: 1, shed: 1, remainder: 16 },
    latencyMs: { p50: 300, p95: 900 },
    shedMs: { p50: 3 },
    tokens: { prompt: 200, cached: 45, output: 6 },
    generatorBehind: false,
    met: false,
  });
});
