import { expect, test } from "vitest";
import { megabyte, planCache, promptBudget } from "./sizing.ts";

const small = { cacheBytesPerToken: 23_040, trainedTokens: 8192, gpu: false, freeBytes: 8000 * megabyte };

test.each([
  ["defaults on a CPU", small, {}, { slots: 4, slotTokens: 3328 }],
  ["defaults on a GPU", { ...small, gpu: true }, {}, { slots: 16, slotTokens: 3328 }],
  [
    "a GPU that is nearly full",
    { ...small, gpu: true, freeBytes: 300 * megabyte },
    {},
    { slots: 2, cacheMb: 300 },
  ],
  ["a small cache shortens its one slot", small, { cacheMb: 40 }, { slots: 1, slotTokens: 1792 }],
  ["a short-sighted model", { ...small, trainedTokens: 2048 }, {}, { slots: 4, slotTokens: 2048 }],
  ["one of two tiers", small, { cacheMb: 80, tiers: 2 }, { cacheMb: 40, slotTokens: 1792 }],
  ["a matched prompt size", small, { matchPromptTokens: 320 }, { slotTokens: 768 }],
  ["a chosen prompt size", small, { promptTokens: 500 }, { slots: 4, slotTokens: 768 }],
])("%s", (_, model, options, expected) => {
  const plan = planCache(model, options);
  expect(plan).toMatchObject(expected);
  expect(plan.parkingBytes).toBeGreaterThanOrEqual(0);
  expect(plan.slots * plan.slotTokens * model.cacheBytesPerToken + plan.parkingBytes).toBe(
    plan.cacheMb * megabyte,
  );
});

test.each([
  [{ cacheMb: 8 }, "cacheMb is 8, but one document needs 12 MB"],
  [{ cacheMb: 16, tiers: 2 }, "cacheMb is 16, or 8 a tier, but"],
  [{ promptTokens: 8000 }, "promptTokens is 8000, but this model reads at most 8192"],
])("%j is refused", (options, message) => {
  expect(() => planCache(small, options)).toThrow(message);
});

test.each([
  ["its own speed", 73, undefined, 256],
  ["the small tier's budget", 73, 704, 704],
  ["what a manual request can wait for", 40, 704, 384],
  ["the small tier's budget, however fast it is", 9000, 704, 704],
])("a tier's prompt goes by %s", (_, tokensPerSecond, match, budget) => {
  expect(promptBudget(tokensPerSecond, 3328, match)).toBe(budget);
});
