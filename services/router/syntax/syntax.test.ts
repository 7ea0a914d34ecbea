import { describe, expect, it, vi } from "vitest";
import { createSyntax } from "./syntax.ts";
import { cursorAt, loadedSyntax, siteAt } from "./testing/editor.ts";

const bodies = [
  ["typescript", "class A {\n  b() {}\n  run(\n    a: number,\n  ): void {\n    █\n  }\n}"],
  ["typescript", "interface A {\n  █\n}"],
  ["typescriptreact", "items.map((item) => {\n  // Each.\n  █\n});"],
  ["javascript", "if (a) {\n  b();\n} else {\n  █\n}"],
  ["javascript", "switch (a) {\n  case 1:\n    █\n}"],
  ["python", 'def f(a,\n      b):\n    """One.\n\n    Two.\n    """\n    █\n\nx = 1'],
  ["python", "        try:\n            a()\n        except E:  # rare\n            █"],
  ["go", "func (a *A) Run() error {\n\t█\n}"],
  ["go", "type A struct {\n\t█\n}"],
  ["rust", "impl<'a> A<'a> {\n    fn run(&self) {\n        █\n    }\n}"],
  ["java", "class A {\n  void run() {\n    █\n  }\n}"],
  ["csharp", "class A\n{\n  void Run()\n  {\n    █\n  }\n}"],
  ["c", "int f() {\n  █\n}"],
  ["php", "function f() {\n  █\n}"],
  ["ruby", "class A\n  def run\n    █\n  end\nend"],
  ["lua", "local function f(a)\n  █\nend"],
  ["shellscript", "for a in b; do\n  █\ndone"],
  ["unknown", "fn f() {\n  █\n}"],
];
const literals = [
  ["typescript", "function f() {\n  const a = {\n    █\n  };\n}"],
  ["typescript", "const a = b\n  ? c :\n    █"],
  ["python", "a = {\n    █\n}"],
  ["go", "func f() {\n\ta := []int{\n\t\t█\n\t}\n}"],
  ["java", "class A {\n  int[] a = {\n    █\n  };\n}"],
];
const loaded = await loadedSyntax(...bodies.map(([language = ""]) => language));

describe("startsEmptyBody", () => {
  it.each(bodies)("sees a body in %s, with or without a grammar: %j", (language, editor) => {
    expect(loaded.startsEmptyBody(siteAt(editor, language))).toBe(true);
    const site = siteAt(editor, language);
    const { grammar: _, ...withoutGrammar } = site.language;
    expect(loaded.startsEmptyBody({ ...site, language: withoutGrammar })).toBe(true);
  });

  it.each([
    ...literals,
    ["python", "def f(a:█"],
    ["ruby", "def ru█"],
    ["cpp", "std::█"],
    ["markdown", "As follows:\n█"],
  ])("sees none in %s: %j", (language, editor) => {
    expect(loaded.startsEmptyBody(siteAt(editor, language))).toBe(false);
  });

  it("answers from indentation at once, and from the grammar when that has loaded by itself", async () => {
    const syntax = createSyntax(() => 0);
    const site = siteAt("a = {\n    █\n}", "python");
    expect(syntax.startsEmptyBody(site)).toBe(true);
    await vi.waitFor(() => expect(syntax.startsEmptyBody(site)).toBe(false), { timeout: 30_000 });
  });

  it("gives up a parse that runs out of time, and starts the next afresh", async () => {
    let clockMs = 0;
    let tickMs = 100;
    const syntax = createSyntax(() => (clockMs += tickMs));
    await syntax.load(cursorAt("█").language);
    const long = siteAt(`const a = [${"1,".repeat(300)} {\n  █\n}];`);
    expect(syntax.startsEmptyBody(long)).toBe(true);
    tickMs = 0;
    expect(syntax.startsEmptyBody(siteAt("const a = {\n  █\n};"))).toBe(false);
    expect(syntax.startsEmptyBody(long)).toBe(false);
  });

  it("goes on without a grammar that cannot be loaded", async () => {
    const site = siteAt("if (a) {\n  █\n}");
    const language = { ...site.language, grammar: "missing" };
    await loaded.load(language);
    expect(loaded.startsEmptyBody({ ...site, language })).toBe(true);
  });
});
