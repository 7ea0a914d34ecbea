import fc from "fast-check";
import { expect, test } from "vitest";
import { toBytes } from "../engines/engine.ts";
import { scriptedPool } from "../testing/scripted-engine.ts";
import { qwenNames, toyVocabulary } from "../testing/toy-vocabulary.ts";
import { realign } from "./handoff.ts";

const sure = (text, probability = 0.99) =>
  Array.from(text, (_, i) => ({ end: i + 1, probability, runnerUp: 0, masked: false }));
const handoffOf = (text, fields) => ({ lead: "x = ", text, scores: sure(text), typed: "", ...fields });

test.each([
  ["nothing typed", "user.getName(id);", "", "following", "user.getName(id);"],
  ["typed along", "user.getName(id);", "user.ge", "following", "tName(id);"],
  ["another receiver", "user.getName(id);", "account.", "rejoined", "getName(id);"],
  ["another name, just written", "user.getName(id);", "account", "adrift", ".getName(id);"],
  ["a name that starts alike", "user.getName(id);", "user.getAge", "adrift", "(id);"],
  ["a word begun after rejoining", "user.getName(id);", "account.getN", "rejoined", "ame(id);"],
  ["a word put before", "load(path, mode)", "await load(", "rejoined", "path, mode)"],
  ["an argument left out", "f(a, b, c.d)", "f(a, c.", "rejoined", "d)"],
  ["the right one of several dots", "a.b.c.d()", "a.x.", "rejoined", "c.d()"],
  ["names beyond ASCII", "总价.保存(𐐀)", "数量.", "rejoined", "保存(𐐀)"],
  ["all of it typed", "f()", "f()", undefined, undefined],
  ["typed past its end", "f(a)", "f(b)", undefined, undefined],
])("realigns with %s", (_, text, typed, state, continuation) => {
  const remainder = realign(handoffOf(text, { typed }), "");
  expect([remainder?.state, remainder?.continuation]).toEqual([state, continuation]);
  expect(realign(handoffOf(text, { typed: typed.slice(0, 2) }), typed.slice(2))?.continuation).toBe(
    continuation,
  );
});

test("a name that was begun before the old cursor is replaced whole", () => {
  expect(realign(handoffOf("(id);", { lead: "user.get" }), "Name")?.continuation).toBe("(id);");
});

test("each of the other vocabulary's tokens is charged once", () => {
  const scores = [
    [4, 0.5],
    [5, 0.8],
    [12, 0.1],
  ].map(([end, probability]) => ({ end, probability }));
  const { probability } = realign(handoffOf("user.getName", { scores, typed: "us" }), "");
  // er | .get | Name
  expect([probability(0, 2), probability(2, 6), probability(6, 10)]).toEqual([0.5, 0.8 * 0.1, 1]);
});

/** A pool whose model writes `whole`, a character a token, from wherever the prompt ends. */
function reciting(whole, script = {}) {
  const vocabulary = toyVocabulary();
  const { pieces } = vocabulary;
  const model = (tokens) => {
    const next = whole[tokens.map((token) => pieces[token]).join("").length] ?? "";
    return Float32Array.from(pieces, (piece) => (piece === next ? 20 : 0));
  };
  return scriptedPool({ vocabulary, model, ...script });
}
const line = { stop: { kind: "line", maxTokens: 48 }, drafts: false };

test("a refused answer is verified in the pass that reads the prompt", async () => {
  const { ask, engine } = await reciting("x = account.getName(id);\n");
  const handoff = handoffOf("user.getName(id)", { typed: "account." });
  const { text, call } = await ask({ ...line, prefix: "x = account.", handoff });
  expect(text).toBe("getName(id);\n");
  expect(call).toMatchObject({ draftTokens: 11, acceptedDraftTokens: 11, decodePasses: 2 });
  expect(engine.passes).toHaveLength(2);
});

test("it is rejoined after a substituted name", async () => {
  const { ask } = await reciting("x = a.q.getName(id, 5)\n");
  const fields = { ...line, prefix: "x = a." };
  expect((await ask({ ...fields, document: "other" })).call).toMatchObject({
    draftTokens: 0,
    decodePasses: 16,
  });
  const { text, call } = await ask({ ...fields, handoff: handoffOf("b.getName(id, 5)\n") });
  expect(text).toBe("q.getName(id, 5)\n");
  expect(call.acceptedDraftTokens).toBeGreaterThanOrEqual(14);
  expect(call.decodePasses).toBeLessThanOrEqual(3);
});

test("where tokens are dear, the draft stops before the other tier's doubt", async () => {
  const { ask, engine } = await reciting("x = a.bcqzwghijk\n", { msPerToken: 10 });
  const scores = sure("bcqzwghijk").map((score, i) => (i === 5 ? { ...score, probability: 0.01 } : score));
  await ask({ ...line, prefix: "x = a.", handoff: handoffOf("bcqzwghijk", { scores }) });
  expect(engine.passes[0][0].outputs).toBe(1 + 5);
});

/** Other words than the toy vocabulary's, so that the two split every text differently. */
function otherVocabulary() {
  const own = toyVocabulary();
  const words = ["ave(", "n tot", "od", "al\n", "价 "].map(toBytes);
  const pieces = [...own.pieces.slice(0, 257), ...words];
  const encode = (text) => {
    const tokens = [];
    for (let at = 0, bytes = toBytes(text); at < bytes.length; at += pieces[tokens.at(-1)].length)
      tokens.push(pieces.findLastIndex((piece) => piece && bytes.startsWith(piece, at)));
    return tokens;
  };
  return { ...own, pieces, encode };
}

test.each([
  ["no markers", toyVocabulary()],
  ["markers", toyVocabulary({ names: qwenNames })],
])("no handoff changes an answer, with %s", async (_, vocabulary) => {
  const [helped, plain] = [await scriptedPool({ vocabulary }), await scriptedPool({ vocabulary })];
  const small = await scriptedPool({ vocabulary: otherVocabulary() });
  const part = fc.constantFrom("save(x);", " return total", "\n    ", " Nod", "总价", " = ", "a", "𐐀");
  const text = (maxLength) => fc.array(part, { maxLength }).map((parts) => parts.join(""));
  const stop = fc.record({
    kind: fc.constantFrom("count", "line"),
    maxTokens: fc.integer({ min: 1, max: 24 }),
  });
  const giveUp = fc.constantFrom(undefined, { kind: "product", below: 1e-9 });
  const request = fc.record({ suffix: text(9), stop, giveUp, healing: fc.boolean(), drafts: fc.boolean() });
  const totals = { accepted: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(request, text(30), text(2), fc.nat(30), part, async (given, start, typed, cut, slip) => {
      const lead = `a${start}`;
      const fields = { ...given, prefix: lead + typed };
      const { call: plainCall, ...expected } = await plain.ask({ ...fields, drafts: false });
      expect(plainCall.draftTokens).toBe(0);
      const nearly = (
        typed +
        expected.text.slice(0, cut) +
        slip +
        expected.text.slice(cut + 1)
      ).toWellFormed();
      for (const draft of [
        await small.ask({ ...given, prefix: lead }),
        { text: nearly, scores: sure(nearly) },
      ]) {
        const handoff = { lead, text: draft.text, scores: draft.scores, typed };
        const { call, ...answer } = await helped.ask({ ...fields, handoff });
        expect(answer).toEqual(expected);
        if (given.drafts) continue;
        totals.accepted += call.acceptedDraftTokens;
        totals.refused += call.draftTokens - call.acceptedDraftTokens;
      }
    }),
    { seed: 3, numRuns: 150 },
  );
  expect(totals.accepted).toBeGreaterThan(100);
  expect(totals.refused).toBeGreaterThan(100);
});
