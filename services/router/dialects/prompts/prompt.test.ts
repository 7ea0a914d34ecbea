import { describe, expect, test } from "vitest";
import { readPrompt } from "./prompt.ts";

type Template = (prefix: string, suffix: string) => string;

const qwen: Template = (p, s) => `<|fim_prefix|>${p}<|fim_suffix|>${s}<|fim_middle|>`;
const starCoder: Template = (p, s) => `<fim_prefix>${p}<fim_suffix>${s}<fim_middle>`;
const codestral: Template = (p, s) => `[SUFFIX]${s}[PREFIX]${p}`;
const templates: [string, Template][] = [
  ["Qwen and CodeGemma", qwen],
  ["StarCoder", starCoder],
  ["Codestral", codestral],
  ["Codestral with its first and last tokens", (p, s) => `<s>${codestral(p, s)}[MIDDLE]`],
  ["SantaCoder", (p, s) => `<fim-prefix>${p}<fim-suffix>${s}<fim-middle>`],
  ["DeepSeek", (p, s) => `<｜fim▁begin｜>${p}<｜fim▁hole｜>${s}<｜fim▁end｜>`],
  ["CodeLlama", (p, s) => `<PRE> ${p} <SUF>${s} <MID>`],
  ["Seed", (p, s) => `<[fim-prefix]>${p}<[fim-suffix]>${s}<[fim-middle]>`],
  ["Seed, suffix first", (p, s) => `<[fim-suffix]>${s}<[fim-prefix]>${p}<[fim-middle]>`],
  ["GLM", (p, s) => `<|code_prefix|>${p}<|code_suffix|>${s}<|code_middle|>`],
];

const [prefix, suffix] = ["function add(a, b) {\n  ret", "\n}\n"];
const helper = { path: "lib/sum.js", text: "export const sum = 1;\n\nres.json" };
const commented = (mark: string, text: string): string => text.replace(/^/gm, `${mark} `);

/** With the fields that say nothing left out. */
function read(prompt: string, sentSuffix?: string): object {
  const fields = Object.entries(readPrompt(prompt, sentSuffix));
  return Object.fromEntries(
    fields.filter(([, value]) => value !== undefined && JSON.stringify(value) !== "[]"),
  );
}

describe.each(templates)("%s", (_, render) => {
  const own = render('" + a + "', '" + b + "');
  test.each([
    ["code", prefix, suffix],
    ["nothing", "", ""],
    ["spaces at the cursor and CRLF", " a\r\n\t ", "  \r\n"],
    ["its own markers before the cursor", `const p = "${own}";\n${prefix}`, suffix],
    ["its own markers after the cursor", prefix, `\n}\nconst p = "${own}";\n`],
    ["its own markers in a comment", prefix, `\n}\n// as in ${render("a", "b")} here\n`],
    [
      "other families' markers",
      `${qwen("a", "b")}\n${starCoder("a", "b")}\n${codestral("a", "b")}\n${prefix}`,
      suffix,
    ],
  ])("keeps %s", (_, prefix, suffix) => {
    expect(read(render(prefix, suffix))).toEqual({ prefix, suffix });
  });

  test("gives up Continue's path line", () => {
    expect(read(render(`\n// src/add.js\n${prefix}`, suffix))).toEqual({
      prefix,
      suffix,
      path: "src/add.js",
    });
  });
});

const named = { prefix, suffix, path: "src/add.js", snippets: [helper] };
const listed = `<|repo_name|>shop\n<|file_sep|>${helper.path}\n${helper.text}\n<|file_sep|>src/add.js`;
const plusses = `+++++ ${helper.path} \n${helper.text}\n\n+++++ src/add.js\n${prefix}`;
const comments = (mark: string): string =>
  commented(mark, `Path: ${helper.path}\n${helper.text}\nsrc/add.js`);
const twinny = "\n/* Language: Javascript (javascript) */\n/* File uri: file:///w/add.js (javascript) */\n";
const twinnyFiles = `/*// File: ${helper.path}\n          // Content: \n ${helper.text}*/`;
const fromTwinny = { prefix, suffix, path: "file:///w/add.js", language: "javascript" };

// biome-ignore format: a table reads best with one row a line
test.each<[string, string, string | undefined, object]>([
  ["Qwen's repository", `${listed}\n${qwen(prefix, suffix)}`, undefined, { ...named, repository: "shop" }],
  ["Continue's, with the suffix apart", `${listed}<|system_separator_istruction_repository_level|>${prefix}`, suffix, { ...named, repository: "shop" }],
  ["twinny's, with no markers", `${listed}\n${prefix}`, undefined, { ...named, suffix: "", repository: "shop" }],
  ["other files and no path", `<|file_sep|>${helper.path}\n${helper.text}${qwen(prefix, suffix)}`, undefined, { prefix, suffix, snippets: [helper] }],
  ["StarCoder2's repository", `<repo_name>shop<file_sep>${helper.path}\n${helper.text}<file_sep>${starCoder(`src/add.js\n${prefix}`, suffix)}`, undefined, { ...named, repository: "shop" }],
  ["CodeGemma's path", `src/add.js\n${qwen(prefix, suffix)}`, undefined, { prefix, suffix, path: "src/add.js" }],
  ["Codestral's files", codestral(plusses, suffix), undefined, named],
  ["Codestral's files, with the suffix apart", plusses, suffix, named],
  ["a heading like Codestral's in the file", codestral(`${plusses}\n+++++ x\n`, suffix), undefined, { ...named, prefix: `${prefix}\n+++++ x\n` }],
  ["Mercury", `${prefix}<|fim_suffix|>${suffix}<|fim_middle|>`, undefined, { prefix, suffix }],
  ["CodeGeeX", `<|user|>\n###PATH:[object Object]\n###LANGUAGE:JavaScript\n###MODE:BLOCK\n<|code_suffix|>${suffix}<|code_prefix|>${prefix}<|code_middle|><|assistant|>\n`, undefined, { prefix, suffix, language: "JavaScript" }],
  ["a chat model's query", `You are a HOLE FILLER.\n<QUERY>\n{{FILL_HERE}}\n</QUERY>\n<COMPLETION>x</COMPLETION>\n\n<QUERY>\n${prefix}{{FILL_HERE}}${suffix}\n</QUERY>\nTASK: {{FILL_HERE}}\n<COMPLETION>`, undefined, { prefix, suffix }],
  ["an answer already begun", `${starCoder("", suffix)}${prefix}`, undefined, { prefix, suffix }],
  ["Continue's comments", starCoder(`${comments("//")}\n${prefix}`, suffix), undefined, named],
  ["Continue's comments, with the suffix apart", `${comments("#")}\n${prefix}`, suffix, named],
  ["Continue's comments for Markdown", `${comments("")}\n${prefix}`, suffix, named],
  ["Continue's comments above the file's own", `${comments("//")}\n// Adds.\n// example.com\n${prefix}`, suffix, { ...named, prefix: `// Adds.\n// example.com\n${prefix}` }],
  ["Continue's clipboard, which is dropped", `// Path: Untitled.txt\n// hunter2\n${comments("//")}\n${prefix}`, suffix, named],
  ["a secret file", starCoder("// Path: a.js\n// a\n// app/.env\nKEY=", "\n"), undefined, { prefix: "KEY=", suffix: "\n", path: "app/.env", snippets: [{ path: "a.js", text: "a" }] }],
  ["a secret file whose first comment names another", "# Path: a.py\n# a\n# secrets.yaml\n# app.yaml\nkey: ", "\n", { prefix: "# app.yaml\nkey: ", suffix: "\n", path: "secrets.yaml", snippets: [{ path: "a.py", text: "a" }] }],
  ["minuet's comments", `// language: javascript\n// indentation: use 2 spaces for a tab\n${prefix}`, suffix, { prefix, suffix, language: "javascript" }],
  ["minuet's comments in markers", qwen(`/* language: c */\n\n${prefix}`, suffix), undefined, { prefix, suffix, language: "c" }],
  ["twinny's CodeLlama", `<PRE> \n${twinny}${prefix} <SUF> ${suffix} <MID>`, undefined, fromTwinny],
  ["twinny's StarCoder", starCoder(`${twinnyFiles}\n${twinny}${prefix}`, suffix), undefined, { ...fromTwinny, snippets: [helper] }],
  ["twinny's Codestral", `${twinnyFiles}\n\n${codestral(twinny + prefix, suffix)}`, undefined, { ...fromTwinny, snippets: [helper] }],
  ["twinny's Qwen", `<|file_sep|>${twinnyFiles}\n\n<|file_sep|>${twinny}${qwen(prefix, suffix)}`, undefined, { ...fromTwinny, snippets: [helper] }],
])("reads %s", (_, prompt, sentSuffix, expected) => {
  expect(read(prompt, sentSuffix)).toEqual(expected);
});

test.each([
  ["code that builds a prompt", `const prompt = \`${qwen("a", "b")}`, ""],
  ["a whole template, when a suffix comes with it", qwen("a", "b"), "\n"],
  ["a lone marker", "<fim_prefix>a", ""],
  ["HTML", "<PRE> text </PRE>", ""],
  ["XML", "<filename>a.xml</filename>\n<size>", ""],
  ["a first comment", "\n// Adds two numbers.\nfunction", ""],
  ["a path still being typed", "\n// src/add.js", ""],
  ["a patch", "diff --git a/a b/a\n+++ b/a\n", ""],
])("leaves %s as text", (_, prefix, suffix) => {
  expect(read(prefix, suffix)).toEqual({ prefix, suffix });
});

test("a long prefix is whole under its heading", () => {
  const prefix = "a();\n".repeat(100_000);
  expect(read(`\n// a.js\n${prefix}`)).toEqual({ prefix, suffix: "", path: "a.js" });
});
