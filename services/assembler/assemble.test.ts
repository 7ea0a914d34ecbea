import fc from "fast-check";
import { expect, it } from "vitest";
import type { AssembleRequest } from "#proto/assembler";
import { memoryIndex } from "./testing/memory-index.ts";
import { assemblerOf, never, requestAt } from "./testing/requests.ts";
import { shop } from "./testing/shop.ts";
import { totalTokens } from "./tokens.ts";

const snippetsAt = async (editor: string, rest: Partial<AssembleRequest> = {}) =>
  (await shop.assemble(requestAt(editor, { path: "shop/new.py", ...rest }), never)).snippets;

const frobnicate = { path: "shop/tax.py", text: "def frobnicate_quux(amount, region):" };

it.each(["shop/new.py", undefined])("defines the name being typed, at the path %s", async (path) => {
  expect(await snippetsAt("x = frob█", { path })).toEqual([frobnicate]);
  expect(await snippetsAt("if n > ZO█", { path })).toEqual([
    { path: "shop/tax.py", text: "ZORBLAX_LIMIT = 7" },
  ]);
});

it.each([
  ["shop/new.py", "from .tax import frobnicate_quux\n█", "shop/tax.py", frobnicate.text],
  [
    "shop/new.py",
    "from legacy.tax import frobnicate_quux as f\n█",
    "legacy/tax.py",
    "def frobnicate_quux(old):",
  ],
  ["shop/new.py", "from shop.money import to_cents\n█", "shop/money/rounding.py", "def to_cents(amount):"],
  ["shop/new.py", "from shop import tax\ntax.█", "shop/tax.py", `ZORBLAX_LIMIT = 7\n${frobnicate.text}`],
  [
    "web/a/b.ts",
    'import { formatPrice } from "../format.js";\n█',
    "web/format.ts",
    "export function formatPrice(cents: number): string",
  ],
  [
    "shop/new.py",
    "from legacy.tax import frob█",
    "legacy/tax.py",
    "def frobnicate_quux(old):\ndef dumps(value):",
  ],
  ["web/b.js", 'import { █ } from "./lib";', "web/lib/index.js", "function slugify(title)"],
  ["web/b.js", 'const lib = require("./lib");\n█', "web/lib/index.js", "function slugify(title)"],
  [
    "main.go",
    'import "x.org/shop/store"\nvar s = store.Con█',
    "store/open.go",
    "func Connect(address string) *Store",
  ],
])("follows the import in %s: %j", async (from, editor, path, text) => {
  expect(await snippetsAt(editor, { path: from })).toEqual([{ path, text }]);
});

it("shows an imported class with its constructor and members", async () => {
  expect((await snippetsAt("from .cart import Cart\n█"))[0]?.text).toBe(
    "class Cart:\n    def __init__(self, owner):\n    def add_item(self, sku):\n    def grand_total(self):",
  );
});

it("does not take a library's name for the repository's", async () => {
  expect(await shop.assemble(requestAt("from json import dumps\n█", { path: "a.py" }), never)).toEqual({
    snippets: [],
    noSnippetsReason:
      "Nothing in the index was both related enough and short enough, and the editor sent no snippets.",
    indexVersion: "shop@1",
  });
});

const charge = "def charge(order):\n    ledger = open_ledger(order.account)\n    █";

it("shows how similar code goes on", async () => {
  const [first] = await snippetsAt(charge);
  expect(first?.path).toBe("shop/refunds.py");
  expect(first?.text).toContain("    ledger.lock(timeout=30)\n    ledger.post(order.amount)");
});

it("shows similar code from the part of the file that the prompt cannot hold", async () => {
  const opening = "    mailer = connect_mailer(settings.relay)\n";
  const [first] = await snippetsAt(
    `${opening}    mailer.greet()\n${"    pass\n".repeat(200)}${opening}    █`,
  );
  expect(first?.path).toBe("shop/new.py");
  expect(first?.text).toContain(`${opening}    mailer.greet()`);
});

it("shows where the file has the name being typed, once that has scrolled away", async () => {
  const text = "from decimal import ROUND_HALF_EVEN";
  expect(await snippetsAt(`${text}\n${"pass\n".repeat(300)}mode = ROU█`)).toEqual([
    { path: "shop/new.py", text },
  ]);
  expect(await snippetsAt(`${text}\nmode = ROU█`)).toEqual([]);
});

it("shows a use of a name that is imported and not yet used", async () => {
  const index = memoryIndex({
    shop: { "tax.py": "def vat(net):", "bill.py": "# Why.\ngross = net + vat(net)" },
  });
  const request = requestAt("from tax import vat\nprint(█", { path: "new.py" });
  expect((await assemblerOf(index).assemble(request, never)).snippets).toContainEqual({
    path: "bill.py",
    text: "gross = net + vat(net)",
  });
});

it("redacts what it retrieves", async () => {
  expect((await snippetsAt("PARTNER█"))[0]?.text).toBe('PARTNER_LOGIN = "REDACTED"');
});

it("puts the typed name before the editor's snippets, however long they are", async () => {
  const snippets = await snippetsAt("x = frob█", {
    snippets: [{ path: "open.py", text: "work()\n".repeat(500) }],
  });
  expect(snippets.map(({ path }) => path)).toEqual(["shop/tax.py", "open.py"]);
});

it("does not repeat what the editor sent, and leaves the index out when told to", async () => {
  expect(await snippetsAt("x = frob█", { snippets: [frobnicate] })).toEqual([frobnicate]);
  expect(await snippetsAt("x = frob█", { retrieval: false })).toEqual([]);
});

it("stays within any budget, on any text", async () => {
  const text = fc.string({ unit: "binary" });
  const lead = fc.constantFrom(
    "",
    "from .cart import Cart\n",
    "from . import tax\ntax.",
    charge.slice(0, -1),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(200), lead, text, text, async (budgetTokens, start, typed, sent) => {
      const snippets = [{ path: "open.py", text: sent }];
      const context = await shop.assemble(
        requestAt(start + typed, { budgetTokens, snippets, recentEdits: snippets }),
        never,
      );
      expect(context.indexProblem).toBeUndefined();
      expect(totalTokens(context.snippets)).toBeLessThanOrEqual(budgetTokens);
    }),
    { seed: 1 },
  );
});
