import fc from "fast-check";
import { expect, test } from "vitest";
import { fromBytes, toBytes } from "../engines/engine.ts";
import { chooseAmong, chooseFreely } from "../generation/choice.ts";
import { Generation } from "../generation/generation.ts";
import { Tokenizer } from "../prompt/tokenizer.ts";
import { copyingModel } from "../testing/scripted-engine.ts";
import { toyVocabulary } from "../testing/toy-vocabulary.ts";
import { healTail } from "./tail.ts";
import { TokenIndex } from "./token-index.ts";

const tokenizer = new Tokenizer(toyVocabulary());
const heal = (text) => healTail(tokenizer.encode(text), tokenizer.pieces, tokenizer.index);
const seeded = { seed: 20_251, numRuns: 300 };
const code = fc
  .array(fc.constantFrom(" ret", "u", "rn", " No", "d", "\n", " ", ":", "/", ")", "总", "价", "𐐀", "x"), {
    minLength: 1,
  })
  .map((parts) => parts.join(""));

test.each([
  ["x = Nod", " Nod"],
  ["x retu", " retu"],
  ['fetch("https:', ":"],
  ["x\n  ", "\n  "],
  ["x 总", "总"],
  ["x", ""],
])("%j gives up %j", (text, tail) => {
  expect(fromBytes(heal(text).tail)).toBe(tail);
});

test("the index allows exactly the tokens that start with the bytes, or are a prefix of them", () => {
  const bytes = fc.string({ unit: fc.constantFrom("a", "b", "\0", "\xff"), maxLength: 4 });
  fc.assert(
    fc.property(fc.array(bytes, { maxLength: 60 }), bytes, (pieces, owed) => {
      const ids = (keep) => [...pieces.keys()].filter((id) => pieces[id] !== "" && keep(pieces[id]));
      const index = new TokenIndex(pieces);
      const { longer, shorter } = index.allowed(owed);
      expect(new Set(longer)).toEqual(new Set(ids((piece) => piece.startsWith(owed))));
      expect(new Set(shorter)).toEqual(new Set(ids((piece) => piece !== owed && owed.startsWith(piece))));
      expect(index.continues(owed)).toBe(pieces.some((piece) => piece !== owed && piece.startsWith(owed)));
    }),
    seeded,
  );
});

test("no token could start in the kept text and run past the cursor", () => {
  fc.assert(
    fc.property(code, (text) => {
      const bytes = toBytes(text);
      const { tail } = heal(text);
      expect(bytes.endsWith(tail)).toBe(true);
      for (let start = 0; start < bytes.length - tail.length; start++) {
        const rest = bytes.slice(start);
        expect(tokenizer.pieces.filter((piece) => piece !== rest && piece.startsWith(rest))).toEqual([]);
      }
    }),
    seeded,
  );
});

test("whatever the model prefers, it reproduces the tail, and only what follows is the answer", () => {
  fc.assert(
    fc.property(code, fc.integer(), (text, seed) => {
      const { kept, tail } = heal(text);
      const tokens = tokenizer.encode(text).slice(0, kept);
      const stop = { kind: "line", maxTokens: 3 };
      const generation = new Generation({ tokens, tail }, { tokenizer, stop, slotTokens: 999 });
      const model = copyingModel(tokenizer.pieces.length, seed);
      while (!generation.finish) {
        const logits = model(generation.tokens);
        if (generation.owed) logits[0] = 99;
        generation.advance(logits);
      }
      expect(tokenizer.describe(generation.tokens).startsWith(text + generation.text)).toBe(true);
    }),
    seeded,
  );
});

test("forced tokens get no score, and the one that passes the cursor is marked", () => {
  const stop = { kind: "count", maxTokens: 2 };
  const generation = new Generation({ tokens: [1], tail: "\n    retu" }, { tokenizer, stop, slotTokens: 99 });
  for (const piece of ["\n   ", " return", " total"]) {
    generation.advance(Float32Array.from(tokenizer.pieces, (other) => (other === piece ? 50 : 0)));
  }
  expect(generation.text).toBe("rn total");
  expect(generation.scores).toEqual([
    { end: 2, probability: 1, runnerUp: 0, masked: true },
    { end: 8, probability: 1, runnerUp: 0, masked: false },
  ]);
});

test("probabilities are a softmax over the tokens in play", () => {
  const logits = Float32Array.from([1, 6, 2, 1], Math.log);
  expect(chooseFreely(logits)).toEqual({
    token: 1,
    probability: expect.closeTo(0.6),
    runnerUp: expect.closeTo(0.2),
  });
  const allowed = { longer: Int32Array.of(0), shorter: [2, 3] };
  expect(chooseAmong(logits, allowed)).toEqual({
    token: 2,
    probability: expect.closeTo(0.5),
    runnerUp: expect.closeTo(0.25),
  });
});
