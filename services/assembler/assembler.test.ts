import { expect, it } from "vitest";
import type { AssembleRequest } from "#proto/assembler";
import { localCaller } from "#proto/caller";
import { limits } from "#proto/limits";
import { createAssembler } from "./assembler.ts";

const assemble = (request: Partial<AssembleRequest>) =>
  createAssembler().assemble(
    { caller: localCaller, prefix: "", suffix: "", snippets: [], ...request },
    new AbortController().signal,
  );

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
  [
    { repository: "https://me:pw@example.org/shop" },
    'The repository "https://example.org/shop" is not indexed, and the editor sent no snippets.',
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
