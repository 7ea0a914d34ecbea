import { memoryIndex } from "./memory-index.ts";
import { assemblerOf } from "./requests.ts";

export const shop = assemblerOf(
  memoryIndex({
    shop: {
      "shop/tax.py": "ZORBLAX_LIMIT = 7\ndef frobnicate_quux(amount, region):\n    pass",
      "shop/cart.py":
        "class Cart:\n    def __init__(self, owner):\n    def add_item(self, sku):\n    def grand_total(self):",
      "shop/money/__init__.py": "from .rounding import to_cents",
      "shop/money/rounding.py": "def to_cents(amount):",
      "shop/keys.py": `PARTNER_LOGIN = "ghp${"_"}${"a1B2".repeat(9)}"`,
      "shop/refunds.py":
        "def refund(order):\n    ledger = open_ledger(order.account)\n    ledger.lock(timeout=30)\n    ledger.post(order.amount)",
      "legacy/tax.py": "def frobnicate_quux(old):\ndef dumps(value):",
      "web/format.ts": "export function formatPrice(cents: number): string {\n}",
      "web/lib/index.js": "function slugify(title) {\n}",
      "store/open.go": "func Connect(address string) *Store {\n}",
    },
  }),
);
