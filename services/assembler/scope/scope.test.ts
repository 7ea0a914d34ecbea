import { expect, it } from "vitest";
import type { AssembleRequest } from "#proto/assembler";
import { localCaller } from "#proto/caller";
import type { Index, Repository } from "#proto/repositories";
import { createAssembler } from "../assembler.ts";
import { memoryIndex } from "../testing/memory-index.ts";
import { assemblerOf, never, requestAt } from "../testing/requests.ts";

const contents = { shop: { "a.py": "def quux_shop():" }, blog: { "b.py": "def quux_blog():" } };
const sent = { path: "open.py", text: "x = 1" };
const assemble = (index: Index, rest: Partial<AssembleRequest> = {}, signal = never) =>
  assemblerOf(index).assemble(requestAt("y = quux█", rest), signal);

it.each([
  [undefined, ["a.py", "b.py"]],
  ["shop", ["a.py"]],
  ["/srv/shop/", ["a.py"]],
  ["https://me:pw@Example.org/acme/store.git/", ["a.py"]],
  ["ssh://git@example.org:2222/acme/store", ["a.py"]],
  ["acme/store", ["a.py"]],
  ["git@example.org:acme/blog.git", ["b.py"]],
  ["https://example.org/others/shop", []],
])("selects repositories by %s", async (repository, paths) => {
  const index = memoryIndex(contents, {
    shop: { root: "/srv/shop", remotes: ["git@example.org:acme/store.git"] },
  });
  expect((await assemble(index, { repository })).snippets.map(({ path }) => path)).toEqual(paths);
});

it.each<[Partial<Repository>, string | undefined, string]>([
  [{ state: "indexing", snapshot: "2" }, undefined, "blog@1 shop@2"],
  [{ state: "indexing", snapshot: undefined }, 'The repository "shop" is still being indexed.', "blog@1"],
  [
    { state: "failed", problem: "Disk full." },
    'Indexing "shop" failed (Disk full), so an older snapshot serves.',
    "blog@1 shop@1",
  ],
])("reports a repository that is %j", async (shop, indexProblem, indexVersion) => {
  const context = await assemble(memoryIndex(contents, { shop }));
  expect([context.indexProblem, context.indexVersion]).toEqual([indexProblem, indexVersion]);
});

it("keeps the editor's snippets when the index throws", async () => {
  const index = { ...memoryIndex(contents), search: () => Promise.reject(new Error("corrupt")) };
  expect(await assemble(index, { snippets: [sent] })).toEqual({
    snippets: [sent],
    indexProblem: "The index could not be read (corrupt).",
  });
});

it("keeps them when it hangs, until the signal or its own patience ends", async () => {
  const late = { snippets: [sent], indexProblem: "The index did not answer in time." };
  const controller = new AbortController();
  const index = { ...memoryIndex(contents), search: () => new Promise<never>(() => controller.abort()) };
  const within = (patienceMs: number, signal: AbortSignal) =>
    createAssembler({ indexes: { of: () => index }, patienceMs }).assemble(
      requestAt("quux█", { snippets: [sent] }),
      signal,
    );
  expect(await within(1e9, controller.signal)).toEqual(late);
  expect(await within(1, never)).toEqual(late);
});

it("reads only the caller's tenant", async () => {
  const of = (tenant: string) => memoryIndex(tenant === "acme" ? contents : {});
  const ask = (tenant: string) =>
    createAssembler({ indexes: { of } }).assemble(
      requestAt("quux█", { caller: { ...localCaller, tenant } }),
      never,
    );
  expect((await ask("acme")).snippets).toHaveLength(2);
  expect(await ask("other")).toEqual({
    snippets: [],
    noSnippetsReason: "No repository is indexed, and the editor sent no snippets.",
  });
});

const lead = "def checkout(cart, customer):\n    subtotal = add_prices(cart.items)\n";
const stale = {
  "src/my app/cart.py": `${lead}    return quux_stale(subtotal)\ndef quux_stale(x):`,
  "cart.py": "def quux_kept():",
};

it.each([
  "src/my app/cart.py",
  "./src/my app/cart.py",
  "my app/cart.py",
  "/srv/shop/src/my app/cart.py",
  "file:///srv/shop/src/my%20app/cart.py",
  "C:\\Users\\me\\shop\\src\\my app\\cart.py",
  "vscode-remote://ssh/home/shop/src/my%20app/cart.py",
  undefined,
])("never uses the indexed copy of the file at %s", async (path) => {
  const assembler = assemblerOf(memoryIndex({ shop: stale }, { shop: { root: "/srv/shop" } }));
  const request = requestAt(`${lead}    return quux█`, { path });
  const snippets = [{ path: "cart.py", text: "def quux_kept():" }];
  expect((await assembler.assemble(request, never)).snippets).toEqual(snippets);
  const answer = { text: "", confidence: 0 };
  expect((await assembler.refine({ ...request, answer, known: [] }, never)).snippets).toEqual(snippets);
});
