import { expect, it } from "vitest";
import type { RefineRequest } from "#proto/assembler";
import { memoryIndex } from "./testing/memory-index.ts";
import { assemblerOf, never, requestAt } from "./testing/requests.ts";
import { shop } from "./testing/shop.ts";

const refine = (editor: string, text = "", rest: Partial<RefineRequest> = {}, assembler = shop) =>
  assembler.refine(
    {
      ...requestAt(editor, { path: "shop/new.py", budgetTokens: 45 }),
      answer: { text, confidence: 0.3 },
      known: [],
      ...rest,
    },
    never,
  );

const frobnicate = { path: "shop/tax.py", text: "def frobnicate_quux(amount, region):" };
const nothing = { snippets: [], definesTypedName: false };

it("defines the name being typed", async () => {
  expect(await refine("x = frob█", "ble()")).toEqual({ snippets: [frobnicate], definesTypedName: true });
});

it("adds nothing that the prompt holds, that is unrelated, or with retrieval off", async () => {
  expect(await refine("x = frob█", "", { known: [frobnicate] })).toEqual(nothing);
  expect(await refine("for i in range(█", "10):")).toEqual(nothing);
  expect(await refine("x = frob█", "", { retrieval: false })).toEqual(nothing);
});

it.each([
  [
    "the call that the cursor is in",
    "from .tax import frobnicate_quux\nfrobnicate_quux(abs(1), █",
    "",
    frobnicate.text,
  ],
  [
    "a class's constructor",
    "from .cart import Cart\nCart(█",
    "",
    "class Cart:\n    def __init__(self, owner):",
  ],
  [
    "the receiver's members",
    "basket = Cart(me)\nbasket.█",
    "",
    "def add_item(self, sku):\ndef grand_total(self):",
  ],
  ["the real name near a guess", "x = █", "frobnicate_qux(1)", frobnicate.text],
])("shows %s", async (_, editor, answer, text) => {
  expect(await refine(editor, answer)).toMatchObject({ snippets: [{ text }], definesTypedName: false });
});

it.each([
  [0.1, "context.py"],
  [0.9, "answer.py"],
])("at a confidence of %d ranks %s first", async (confidence, path) => {
  const lead = "begin(order)\nledger = open_ledger(order.account)\n";
  const files = {
    "context.py": `${lead}ledger.lock(timeout=30)`,
    "answer.py": "mailer.send_receipt(buyer, copies=2)",
  };
  const answer = { text: "mailer.send_receipt(buyer, copies=1)", confidence };
  const { snippets } = await refine(`${lead}█`, "", { answer }, assemblerOf(memoryIndex({ shop: files })));
  expect(snippets[0]?.path).toBe(path);
});
