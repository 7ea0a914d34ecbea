import { expect, it } from "vitest";
import { analyse } from "../content/analysis.ts";

/** Each definition as `kind container.name: signature`. */
async function check(path: string, source: string[], expected: string[]): Promise<void> {
  const { definitions } = await analyse(path, source.join("\n"));
  const shown = definitions.map(
    ({ kind, container, name, signature }) =>
      `${kind} ${container ? `${container}.` : ""}${name}: ${signature}`,
  );
  expect(shown).toEqual(expected);
}

it("reads TypeScript", () =>
  check(
    "a.ts",
    [
      'import { other } from "./other";',
      "export const limit = 3, spare = 4;",
      "export const twice = (n: number): number => { const local = 2; return n * local; };",
      "export type Point = { x: number };",
      "enum Colour { Red, Green = 2 }",
      "declare module 'm' { export function ambient(): void; }",
      "namespace Inner { export function nested() {} }",
      "@Component({ a: 1 })",
      "export default class Shop<T> extends Base {",
      "  open = true;",
      "  constructor(private readonly till: Till, other: number) { this.count = other; }",
      "  async sell(",
      "    item: T,",
      "  ): Promise<void> { function hidden() {} }",
      "}",
    ],
    [
      "value limit: export const limit = 3, spare = 4;",
      "value spare: export const limit = 3, spare = 4;",
      "function twice: export const twice = (n: number): number =>",
      "type Point: export type Point = { x: number };",
      "value Point.x: x: number",
      "type Colour: enum Colour { Red, Green = 2 }",
      "value Colour.Red: Red",
      "value Colour.Green: Green = 2",
      "function ambient: export function ambient(): void;",
      "function nested: export function nested()",
      "class Shop: export default class Shop<T> extends Base",
      "value Shop.open: open = true",
      "function Shop.constructor: constructor(private readonly till: Till, other: number)",
      "value Shop.till: private readonly till: Till",
      "value Shop.count: this.count = other",
      "function Shop.sell: async sell(\n  item: T,\n): Promise<void>",
    ],
  ));

it("reads CommonJS, and takes neither imports nor names passed on for definitions", () =>
  check(
    "a.js",
    [
      "const fs = require('fs'), { join } = require('path');",
      "exports.late = void 0;",
      "exports.parse = function (text) { var local; };",
      "module.exports.LIMIT = 5;",
      "function Model(doc) {}",
      "Model.prototype.save = async function save(options) {};",
      "Model.find = (filter) => {};",
      "module.exports = { Model, fs: fs, build(a) {}, size: 2 };",
      "module.exports = exports = class Pool { drain() {} };",
    ],
    [
      "function parse: exports.parse = function (text)",
      "value LIMIT: module.exports.LIMIT = 5;",
      "function Model: function Model(doc)",
      "function Model.save: Model.prototype.save = async function save(options)",
      "function Model.find: Model.find = (filter) =>",
      "function build: build(a)",
      "value size: size: 2",
      "class Pool: module.exports = exports = class Pool",
      "function Pool.drain: drain()",
    ],
  ));

it("reads Python", () =>
  check(
    "a.py",
    [
      "LOW, HIGH = 1, 2",
      "type Pair[T] = tuple[T, T]",
      "if TYPE_CHECKING:",
      "    Key = str",
      "@dataclass",
      "class Café(Base):",
      "    size: int",
      "    def __init__(self, name='é😀'):",
      "        # a comment",
      "        local = 1",
      "        self.name = name",
      "        self.name = None",
      "    @property",
      "    async def total(self) -> int:",
      "        def hidden(): pass",
      "if __name__ == '__main__':",
      "    args = 1",
    ],
    [
      "value LOW: LOW, HIGH = 1, 2",
      "value HIGH: LOW, HIGH = 1, 2",
      "type Pair: type Pair[T] = tuple[T, T]",
      "value Key: Key = str",
      "class Café: class Café(Base):",
      "value Café.size: size: int",
      "function Café.__init__: def __init__(self, name='é😀'):",
      "value Café.name: self.name = name",
      "function Café.total: async def total(self) -> int:",
    ],
  ));

it("cuts a long type or value short, and reads on after a syntax error", () => {
  const rows = Array.from({ length: 9 }, (_, row) => `  ${row},`);
  return check(
    "a.ts",
    [
      "const table = [",
      ...rows,
      "];",
      "function broken() { let = = ; }",
      "interface Big {",
      ...rows.map(() => ""),
      "  go(): void;",
      "}",
    ],
    [
      "value table: const table = [",
      "function broken: function broken()",
      "type Big: interface Big",
      "function Big.go: go(): void",
    ],
  );
});

// biome-ignore format: a table reads best with one row a line
it.each([
  ["a.go", "package a\nconst (\n A = 1\n B = 2\n)\nvar v int\ntype T struct { X int }\ntype I interface { Do() }\nfunc (t *T) Run(n int) error { y := 1 }", "A B v T T.X I I.Do T.Run"],
  ["a.rs", "pub struct S<T> { x: T }\nenum E { A }\nconst N: u8 = 1;\nimpl<T> Show for S<T> { fn show(&self) { let y = 1; } }\nmod m { pub fn f() {} }", "S S.x E E.A N S.show f"],
  ["A.java", "class A { int x, y; A() {} void run() { int z; } enum E { ONE; void e() {} } }", "A A.x A.y A.A A.run A.E E.ONE E.e"],
  ["a.cs", "namespace N { class A { int x; public int P { get; } void Run() { int z; } } }", "A A.x A.P A.Run"],
  ["a.cpp", "#define MAX 3\nnamespace n { class A { int x; void run(); }; }\nchar *A::name(int a) { int z; }\ntypedef struct { int y; } P;\nint proto(void);\nstruct P q;", "MAX A A.x A.run A.name P P.y proto q"],
  ["a.php", "<?php\nfunction f($a) { $z = 1; }\nclass A { const C = 1; public $p = 2; function run() {} }", "f A A.C A.p A.run"],
  ["a.rb", "module M\n  LIMIT = 1\n  class A < B\n    def ok?(x)\n      z = 1\n    end\n    def self.make; end\n  end\nend", "M M.LIMIT M.A A.ok? A.make"],
  ["a.kt", "data class A(val x: Int) {\n  private fun run() {\n    val z = 1\n  }\n}\nconst val N = 1\nfun <T> top(t: T) {}", "A A.run N top"],
  ["a.lua", "function M.run(a)\n  local function hidden() end\nend", "M.run"],
  ["a.sh", "build() {\n  make\n}", "build"],
  ["a.md", "class notes are here", ""],
])("finds the names in %s", async (path, source, names) => {
  const { definitions } = await analyse(path, source);
  expect(definitions.map(({ container, name }) => (container ? `${container}.${name}` : name)).join(" ")).toBe(names);
});
