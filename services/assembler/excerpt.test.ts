import { expect, it } from "vitest";
import { fitPassage, fitSignature } from "./excerpt.ts";

const signature = "def ship(\n    order: Order,  # paid\n    express: bool = False,\n) -> Label:";

it.each([
  [100, "def ship(order: Order, express: bool = False) -> Label:"],
  [10, "def ship(order: Order, ...)"],
  [2, "def ship"],
  [0, undefined],
])("fits a signature in %i tokens", (roomTokens, expected) => {
  expect(fitSignature(signature, "ship", roomTokens)).toBe(expected);
});

it.each([
  [1, undefined],
  [2, "c"],
  [6, "b\nc\nd"],
  [100, "a\nb\nc\nd\ne"],
])("grows a passage round its focus to %i tokens", (roomTokens, expected) => {
  expect(fitPassage([..."abcde"], 2, roomTokens)).toBe(expected);
});
