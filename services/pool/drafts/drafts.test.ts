import fc from "fast-check";
import { expect, test } from "vitest";
import { scriptedPool } from "../testing/scripted-engine.ts";
import { qwenNames, toyVocabulary } from "../testing/toy-vocabulary.ts";
import { Acceptance } from "./acceptance.ts";
import { lookUp } from "./lookup.ts";
import { chooseDraftLength } from "./pass-costs.ts";

const costs = (ms) => [1, 4, 16].map((tokens, i) => ({ tokens, ms: ms[i] }));
const [cpu, gpu] = [costs([10, 17, 55]), costs([10, 10, 11])];

test.each([
  ["a CPU skips a doubtful draft", cpu, 0.2, 0],
  ["a CPU takes the start of a fair one", cpu, 0.6, 2],
  ["a CPU takes all of a sure one", cpu, 0.99, 12],
  ["a GPU takes more of a doubtful one", gpu, 0.2, 3],
])("%s", (_, passCosts, chance, length) => {
  expect(chooseDraftLength(passCosts, 1, Array(12).fill(chance)).length).toBe(length);
});

test("a class of tokens loses and regains trust by itself", () => {
  const acceptance = new Acceptance();
  const [weak, strong] = [2, 36].map((matchedChars) => ({ kind: "code", matchedChars }));
  for (let i = 0; i < 50; i++) acceptance.observe(strong, false);
  expect(acceptance.chance(strong)).toBeLessThan(0.1);
  expect(acceptance.chance(weak)).toBe(0.25);
  for (let i = 0; i < 100; i++) acceptance.observe(strong, true);
  expect(acceptance.chance(strong)).toBeGreaterThan(0.85);
});

test.each([
  ["earlier in the file", "a = load(path);\nb = load(", {}, "path);\nb = load("],
  ["in a snippet", "x = connect(", { code: ["y = connect(host)"] }, "host)"],
  ["the longer match", "f(a); g(b); f(", { code: ["g(b); f(c)"] }, "c)"],
  ["a refused answer, rejoined", "account.getN", { answers: ["user.getName(id);"] }, "ame(id);"],
  ["nothing", "abc", { code: ["xyz bc"] }, undefined],
])("looks up %s", (_, written, sources, continuation) => {
  expect(lookUp(written, { answers: [], code: [], ...sources })?.continuation).toBe(continuation);
});

test.each([
  ["no markers", toyVocabulary()],
  ["markers", toyVocabulary({ names: qwenNames })],
])("drafts change no answer and save passes, with %s", async (_, vocabulary) => {
  const drafted = await scriptedPool({ vocabulary });
  const plain = await scriptedPool({ vocabulary });
  const text = fc
    .array(fc.constantFrom("save(x);", " return total", "\n    ", " Nod", "总价", " = ", "a", "𐐀"), {
      minLength: 1,
      maxLength: 30,
    })
    .map((parts) => parts.join(""));
  const stop = fc.record({
    kind: fc.constantFrom("count", "line"),
    maxTokens: fc.integer({ min: 1, max: 24 }),
  });
  const document = fc.constantFrom("a", "b", "c");
  const totals = { accepted: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(
      fc.record({ prefix: text, suffix: text, stop, document, healing: fc.boolean() }),
      async (fields) => {
        const { call, ...answer } = await drafted.ask(fields);
        const { call: plainCall, ...plainAnswer } = await plain.ask({ ...fields, drafts: false });
        expect(answer).toEqual(plainAnswer);
        expect(plainCall.draftTokens).toBe(0);
        totals.accepted += call.acceptedDraftTokens;
        totals.refused += call.draftTokens - call.acceptedDraftTokens;
      },
    ),
    { seed: 7, numRuns: 200 },
  );
  expect(totals.accepted).toBeGreaterThan(100);
  expect(totals.refused).toBeGreaterThan(100);
  expect(plain.engine.passes.length - drafted.engine.passes.length).toBe(totals.accepted);
});

test("where a longer pass costs as much as stepping, nothing is drafted", async () => {
  const { ask } = await scriptedPool({ msPerToken: 1000 });
  const { call } = await ask({ prefix: "save(x);\n".repeat(9) });
  expect(call).toMatchObject({ outputTokens: 8, draftTokens: 0 });
});
