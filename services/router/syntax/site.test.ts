// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are code in an editor
import { expect, it } from "vitest";
import { siteAt } from "./testing/editor.ts";

it.each([
  ["typescript", "run([a, { b: █", "code", ")]}"],
  ["typescript", 'run("a\\"(█', "string", ')"'],
  ["typescript", "a = `x ${f(█", "code", "`})"],
  ["typescript", 'a = /[("]\\//.test(█', "code", ")"],
  ["typescript", "a = b / (c / █", "code", ")"],
  ["typescript", "// it's (\nrun(█", "code", ")"],
  ["typescript", "/* a\n b █", "comment", "*/"],
  ["typescriptreact", "<p>it's {█", "code", "}"],
  ["python", "a = f'(█", "string", "'"],
  ["python", "a = 1  # (█", "comment", "\n"],
  ["go", "a := `\\`\nrun(█", "code", ")"],
  ["rust", "fn f<'a>(a: &'a str) { g('(', █", "code", "})"],
  ["shellscript", "echo ${#a} $# █", "code", ""],
  ["unknown", "a = 1 // (█", "comment", "\n"],
])("follows %s delimiters in %j", (language, editor, within, closers) => {
  const site = siteAt(editor, language);
  expect([site.within, site.open.map(({ closer }) => closer).join("")]).toEqual([within, closers]);
});

it.each([
  ["the tail of a docstring", '    more text.\n    """\n    a = █', "code"],
  ["only its closing quotes", '    """\n    a = █\n\ndef g():\n    """Adds."""', "code"],
  ["its opening quotes", '    """\n    Adds █\n    two.\n    """', "string"],
  ["a whole docstring", '    """\n    Adds.\n    """\n    a = █', "code"],
  ["the header above it", 'def f():\n    """\n    Adds █', "string"],
])("reads a window that starts with %s", (_, editor, within) => {
  expect(siteAt(editor, "python").within).toBe(within);
});

it.each([
  ["a█ ", "end"],
  ["  █a", "before-line"],
  ['f("█");', "before-closers"],
  ["f(█, b)", "before-code"],
])("places the cursor in %j", (editor, position) => {
  expect(siteAt(editor).position).toBe(position);
});
