import { expect, test } from "vitest";
import { scriptedPool } from "../testing/scripted-engine.ts";
import { shouldGiveUp } from "./doubt.ts";

const product = { kind: "product", below: 0.1 };
const mean = { kind: "first-mean", tokens: 2, below: 0.5 };

// Each token is drawn with its probability, and a star if it is masked.
test.each([
  ["a low product", product, "a=0.3 b=0.3", true],
  ["a product at the bound", product, "a=0.5 b=0.2", false],
  ["the token that ends the line", product, "a=0.3 \n=0.3", true],
  ["a later line", product, "a=0.9 \n=0.9 b=0.01", false],
  ["a first line after a break", product, "\n\t=0.9 b=0.01", true],
  ["too few tokens for a mean", mean, "a=0.1", false],
  ["a low mean", mean, "a=0.1 b=0.8", true],
  ["a masked token", mean, "a=0.1=* b=0.1", false],
  ["tokens after the first", mean, "a=0.6 b=0.6 c=0.01", false],
])("%s", (_, rule, tokens, expected) => {
  let text = "";
  const scores = tokens.split(" ").map((token) => {
    const [piece, probability, star] = token.split("=");
    text += piece;
    return { end: text.length, probability: Number(probability), masked: star === "*" };
  });
  expect(shouldGiveUp(rule, text, scores)).toBe(expected);
});

test("a doubtful answer is the start of the whole one, and no more is computed", async () => {
  const { ask } = await scriptedPool();
  const fields = { prefix: "q", drafts: false, healing: false, stop: { kind: "count", maxTokens: 12 } };
  const whole = await ask(fields);
  const cut = await ask({ ...fields, document: "other", giveUp: { ...mean, below: 1 } });
  expect(cut).toMatchObject({ finish: "doubt", scores: whole.scores.slice(0, 2), call: { decodePasses: 1 } });
  expect(whole.finish).toBe("length");
});
