import { expect, test } from "vitest";
import { createForeignFinder } from "./foreign-names.ts";

const library = {
  "shop/__init__.py": "",
  "shop/typing.py": "class Any: pass\n",
  "shop/cart.py": `class Cart:
    def __init__(self):
        self.line_items = []
    def add_item(self, unit_price):
        local_total = 1
    def render(self): pass
    def read_text(self): pass
    def get_event_loop(self): pass
`,
  "web/cart.ts":
    "export class Cart { addItem() {} forEach() {} }\nexport const maxItems = 3;\nexport function tax() {}\n",
  "web/old.js": "exports.applyTax = function () { const innerName = 1; };\n",
  "go/cart.go": "package shop\nfunc AddItem() { localTotal := 1 }\n",
  "java/Cart.java": "class ShoppingCart { int itemCount() { return 0; } }\n",
  "c/cart.c": "int add_up(int unit_price) { return 0; }\n",
};

/** `top` is followed by enough lines to put it out of sight. */
async function foreignNames(path: string, top: string, code: string): Promise<string[]> {
  const file = { path, text: `${top}${"\n".repeat(45)}${code}\n` };
  const files = [...Object.entries(library).map(([path, text]) => ({ path, text })), file];
  const uses = await createForeignFinder("shop", files)(file, { start: 0, end: Infinity });
  return uses.map(({ start, end }) => file.text.slice(start, end));
}

// biome-ignore format: one situation a row
test.each([
  ["an imported class", "a.py", "from shop.cart import Cart", "c = Cart()", ["Cart"]],
  ["an alias", "shop/a.py", "from .cart import Cart as Basket", "c = Basket()", ["Basket"]],
  ["distinctive members", "a.py", "", "c.add_item(c.line_items)", ["add_item", "line_items"]],
  ["a name that stands just above", "a.py", "", "c.add_item(1)\nc.add_item(2)", ["add_item"]],
  ["a common word", "a.py", "", "c.render()", []],
  ["the standard library's names", "a.py", "", "p.read_text(c.__init__)", []],
  ["another package's name", "a.py", "from typing import Any\nimport asyncio", "x: Any = asyncio.get_event_loop()", []],
  ["another file's locals", "a.py", "", "c.local_total + c.unit_price", []],
  ["a name that this file defines too", "a.py", "def add_item(): pass", "c.add_item()", []],
  ["a string and a comment", "a.py", "", "print('c.add_item')  # c.line_items", []],
  ["another language's name", "a.py", "", "c.addItem()", []],
  ["imports in TypeScript", "web/a.ts", "import { tax, maxItems as most } from './cart';", "c.addItem(tax(most));", ["addItem", "tax", "most"]],
  ["a package and a built-in method", "web/a.ts", "import { Cart } from 'carts';", "new Cart().forEach();", []],
  ["a require", "web/a.js", "const old = require('./old');\nconst { tax } = require('./cart');", "old.applyTax(tax, c.innerName);", ["applyTax", "tax"]],
  ["Go", "go/a.go", "package shop", "func f() { AddItem(localTotal) }", ["AddItem"]],
  ["Java", "java/A.java", "", "class A { int f(ShoppingCart c) { return c.itemCount(); } }", ["ShoppingCart", "itemCount"]],
  ["C", "c/a.c", "", "int f() { return add_up(unit_price); }", ["add_up"]],
])("%s", async (_, path, top, code, names) => {
  expect(await foreignNames(path, top, code)).toEqual(names);
});
