import { expect, it } from "vitest";
import { readImports } from "./imports.ts";

it.each([
  [
    "python",
    "from ..shop.tax import (\n  vat,  # a, b\n  Rate as R,\n)",
    ["../shop/tax vat vat", "../shop/tax Rate R"],
  ],
  [
    "python",
    "from . import tax\nfrom a.b import *\nimport a.c as d, e.f",
    [". tax tax", "a/b - -", "a/c - d", "e/f - f"],
  ],
  ["python", "    from a import b, \\\n  c\nfrom __future__ import annotations", ["a b b", "a c c"]],
  [
    "typescript",
    'import Cart, {\n  type Item,\n  sum as total,\n} from "./cart.js";',
    ["./cart - Cart", "./cart Item Item", "./cart sum total"],
  ],
  ["typescript", 'import type { A } from "@/lib/a"\nimport * as b from "#lib/b"', ["lib/a A A", "lib/b - b"]],
  ["javascript", "function f() {\n  const { a, b: c } = require('../x')\n}", ["../x a a", "../x b c"]],
  ["javascript", "var a = require('./a').b;\nconst c = await import('./c.mjs');", ["./a b a", "./c - c"]],
  [
    "go",
    'import (\n\t"fmt"\n\tdb "x.org/shop/store/v2"\n\t_ "embed"\n)',
    ["fmt - fmt", "x.org/shop/store - db"],
  ],
  [
    "rust",
    "use crate::shop::{tax::{vat, Rate as R}, Cart};\nmod util;",
    ["shop/tax vat vat", "shop/tax Rate R", "shop Cart Cart", ". util util"],
  ],
  ["java", "import static a.Tax.vat;\nimport a.b.*;", ["a/Tax vat vat", "a/b - -"]],
  ["php", "use App\\Models\\User as U;", ["App/Models User U"]],
  ["cpp", '#include "shop/tax.h"', ["shop/tax.h - -"]],
  ["ruby", "require_relative 'tax'", ["tax - -"]],
  ["lua", 'local tax = require("shop.tax")', ["shop/tax - tax"]],
  ["unknown", "from tax import vat", ["tax vat vat"]],
])("reads %s: %j", (language, text, expected) => {
  const read = readImports({ before: text, after: "" }, language).map(
    ({ module, name = "-", local = "-" }) => `${module} ${name} ${local}`,
  );
  expect(read).toEqual(expected);
});
