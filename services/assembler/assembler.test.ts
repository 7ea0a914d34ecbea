import { expect, it } from "vitest";
import type { AssembleRequest } from "#proto/assembler";
import { limits } from "#proto/limits";
import { createAssembler } from "./assembler.ts";
import { never, requestAt } from "./testing/requests.ts";

const assemble = (request: Partial<AssembleRequest>) =>
  createAssembler().assemble(requestAt("", { budgetTokens: 10_000, ...request }), never);

const textsOf = async (...texts: string[]) =>
  (await assemble({ snippets: texts.map((text) => ({ path: "a.ts", text })) })).snippets.map(
    ({ text }) => text,
  );

const token = `ghp${"_"}${"a1B2".repeat(9)}`;

it("keeps the editor's order, with LF line ends and well-formed text", async () => {
  expect(await textsOf("\ufeffb();\r\nc();", "a('\udcc1');")).toEqual(["b();\nc();", "a('\ufffd');"]);
});

it("keeps a path on one line", async () => {
  const { snippets } = await assemble({ snippets: [{ path: "a\nb.ts", text: "a();" }] });
  expect(snippets).toEqual([{ path: "a b.ts", text: "a();" }]);
});

it("caps the number of snippets, and each one at a line end", async () => {
  expect(await textsOf(...Array.from({ length: 100 }, (_, index) => `a${index}`))).toHaveLength(
    limits.snippets,
  );
  expect(await textsOf("line();\n".repeat(1_000))).toEqual(["line();\n".repeat(500)]);
});

it("redacts secrets, even one that lies across the cap", async () => {
  const padding = " ".repeat(limits.snippetChars - 12);
  expect(await textsOf(`login("${token}");`, `${padding}${token}`)).toEqual([
    'login("REDACTED");',
    `${padding}REDACTED`,
  ]);
});

it("drops a snippet that an earlier one holds", async () => {
  expect(await textsOf("a();\nb();", "  b();", "b();\nc();")).toEqual(["a();\nb();", "b();\nc();"]);
});

it("keeps an earlier notebook cell, however like the cursor's it is", async () => {
  const cell = { path: "vscode-notebook-cell:/a/report.ipynb#W0sZmlsZQ%3D%3D", text: "sales = load()" };
  expect(await assemble({ prefix: "sales = load()\nprint(sa", snippets: [cell] })).toEqual({
    snippets: [cell],
  });
});

it("keeps a snippet from far above the cursor", async () => {
  const snippets = [{ path: "a.ts", text: "function far() {}" }];
  expect(await assemble({ prefix: `function far() {}\n${"a();\n".repeat(100)}`, snippets })).toEqual({
    snippets,
  });
});

it.each<[Partial<AssembleRequest>, string]>([
  [{}, "No repository is indexed, and the editor sent no snippets."],
  [{ retrieval: false }, "Retrieval is off, and the editor sent no snippets."],
  [
    { budgetTokens: 5, snippets: [{ path: "a.ts", text: "a();" }] },
    "No repository is indexed, and every snippet that the editor sent was too long for the prompt.",
  ],
  [
    {
      snippets: [
        { path: ".env", text: "A=1" },
        { path: "a.ts", text: "\n" },
      ],
    },
    "No repository is indexed, and every snippet that the editor sent was from a secret file or empty.",
  ],
  [
    { prefix: "a();\nb(", suffix: ");", snippets: [{ path: "b.ts", text: "a();\nb();" }] },
    "No repository is indexed, and every snippet that the editor sent was a copy of the text at the cursor.",
  ],
])("says why there are none for %j", async (request, noSnippetsReason) => {
  expect(await assemble(request)).toEqual({ snippets: [], noSnippetsReason });
});

it("names a repository that was asked for, without the credentials in its URL", async () => {
  expect(await assemble({ repository: "https://me:pw@example.org/shop" })).toEqual({
    snippets: [],
    noSnippetsReason:
      'The repository "https://example.org/shop" is not indexed, and the editor sent no snippets.',
    indexProblem: 'The repository "https://example.org/shop" is not indexed.',
  });
});

it("cuts the last snippet that fits to whole lines", async () => {
  const snippets = [
    { path: "a.ts", text: "one\ntwo\nthree" },
    { path: "b.ts", text: "four" },
  ];
  expect((await assemble({ snippets, budgetTokens: 10 })).snippets).toEqual([
    { path: "a.ts", text: "one\ntwo" },
  ]);
});

it("offers recent edits with no index, unless they are secret or retrieval is off", async () => {
  const edit = { path: "tax.py", text: "def vat_rate(country):" };
  const recentEdits = [{ path: ".env", text: "MODE=live" }, edit];
  expect((await assemble({ prefix: "rate = ", recentEdits })).snippets).toEqual([edit]);
  expect((await assemble({ prefix: "rate = ", recentEdits, retrieval: false })).snippets).toEqual([]);
});
