import fc from "fast-check";
import { expect, it } from "vitest";
import { cursorAt, loadedSyntax } from "../syntax/testing/editor.ts";
import { planSuggestion, type Wish } from "./plan.ts";
import { suggest } from "./testing/suggest.ts";

const syntax = await loadedSyntax("typescript");
const plan = (editor: string, wish: Partial<Wish> = {}) =>
  planSuggestion(cursorAt(editor), { lines: "auto", mustAnswer: false, ...wish }, syntax);

it.each([
  ["an empty body", "function f() {\n  █\n}", "block"],
  ["the end of its header", "function f() {█\n}", "block"],
  ["a body with code above", "function f() {\n  a();\n  █\n}", "one"],
  ["a body with code below", "function f() {\n  █\n  a();\n}", "one"],
  ["a started line", "function f() {\n  ret█\n}", "one"],
  ["mid-line", "function f() {█}", "one"],
  ["a comment", "/*\nfunction f() {\n  █\n}\n*/", "one"],
  ["a string", "a = `\nfunction f() {\n  █\n}`", "one"],
])("chooses for %s", (_, editor, lines) => {
  expect(plan(editor)).toMatchObject({ lines });
});

it("gives the length that was asked for", () => {
  expect(plan("if (a) {\n  █\n}", { lines: "one" })).toMatchObject({ stop: { kind: "line", maxTokens: 48 } });
  expect(plan("a = █", { lines: "block" })).toMatchObject({ stop: { kind: "block", maxTokens: 112 } });
});

it.each([
  ["tot█al = 1", "inside-word"],
  [" \n█", "empty-document"],
])("skips %j unless it must answer", (editor, reason) => {
  expect(plan(editor)).toEqual({ kind: "skip", reason });
  expect(plan(editor, { mustAnswer: true }).kind).toBe("generate");
});

it("gives the prompt the same suffix as the editor adds closers", () => {
  for (const line of ["run█", "run(█)", 'run({ id: "█" });', "if (█) {", "run█  "]) {
    expect(plan(`${line}\nnext();`)).toMatchObject({ promptSuffix: "\nnext();" });
  }
  expect(plan("run(█, b);\nnext();")).toMatchObject({ promptSuffix: ", b);\nnext();" });
});

it("plans for a minified file from the end of its line", () => {
  const cursor = cursorAt(`${"a=f(b);".repeat(70_000)}run(█);${"c();".repeat(70_000)}`);
  expect(suggest(cursor, { model: "a);d();", sawSuffix: false }, syntax)).toBe("a");
});

it("makes well-formed text of any answer at any cursor", () => {
  const pieces = [..."(){}[]\"'`\\;:,<>#/* \t\n\n\rab𐐀", "else", '"""', "${", "<|x|>"];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
  const language = fc.constantFrom("typescript", "python", "ruby", "markdown", "none");
  const script = fc.record({
    model: text,
    lines: fc.constantFrom("auto", "one", "block"),
    finish: fc.constantFrom("end", "length"),
    sawSuffix: fc.boolean(),
  });
  const property = fc.property(text, text, language, script, (prefix, suffix, id, scripted) => {
    const cursor = { ...cursorAt(`${prefix}█${suffix}`, id), lineEnding: "\n" as const };
    const shown = suggest(cursor, scripted, syntax);
    expect(shown.isWellFormed()).toBe(true);
    expect(shown).not.toMatch(/\r|^\s+$/);
    if (scripted.lines === "one") expect(shown.trimEnd()).not.toContain("\n");
  });
  fc.assert(property, { seed: 1, numRuns: 5_000 });
});
