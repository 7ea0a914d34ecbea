import fc from "fast-check";
import { expect, it } from "vitest";
import type { DefinitionQuery } from "#proto/repositories";
import { indexed, pathsWith, search, tree } from "../testing/trees.ts";

const asked = { repositories: ["r"], limit: 20 };

it("ranks the whole name, in any spelling, above its parts", async () => {
  const files = {
    "parts.py": "get(user).name",
    "part.py": "user = 1",
    "whole.py": "get_user_name()",
    "none.py": "other",
  };
  expect(await pathsWith((await indexed(tree(files))).index, "getUserName")).toEqual([
    "whole.py",
    "parts.py",
    "part.py",
  ]);
});

it("heeds weights, rarity, exceptions, limits and repositories", async () => {
  const { index } = await indexed(
    tree({ "a.py": "apple", "b.py": "berry", "c.py": "common", "d.py": "common" }),
  );
  const identifiers = [
    { name: "apple", weight: 1 },
    { name: "berry", weight: 3 },
  ];
  const find = async (query: object) =>
    (await index.search({ ...asked, identifiers, ...query })).map(({ path }) => path);
  expect(await find({})).toEqual(["b.py", "a.py"]);
  expect(await find({ limit: 1, except: [{ repository: "r", path: "b.py" }] })).toEqual(["a.py"]);
  expect(await find({ limit: 1, except: [{ repository: "other", path: "b.py" }] })).toEqual(["b.py"]);
  expect(await find({ repositories: ["other"] })).toEqual([]);
  expect(await pathsWith(index, "common", "berry")).toEqual(["b.py", "c.py", "d.py"]);
});

it("finds a rare name among terms too common to follow, and those alone too", async () => {
  const filler = "self.value\n\n\n\n\n\n\n\n".repeat(21_000);
  const { index } = await indexed(
    tree({ "a.txt": filler, "y.txt": "needle", "z.txt": "self.value = needle" }),
  );
  expect((await pathsWith(index, "self", "value", "needle")).slice(0, 3)).toEqual([
    "z.txt",
    "y.txt",
    "a.txt",
  ]);
  expect(await search(index, "self", "value")).toHaveLength(20);
});

it("takes any text as text", async () => {
  const { index } = await indexed(tree({ "a.py": "near = 1", "b.py": "beta = 1" }));
  expect(await pathsWith(index, "NEAR", "NOT", '" OR *', "terms:x", "bet*")).toEqual(["a.py"]);
  const odd = fc.string({ unit: fc.constantFrom(..."\"'%_*\\\0()^:é", "\ud800"), minLength: 1 });
  const property = fc.asyncProperty(odd, async (text) => {
    expect(await search(index, text)).toEqual([]);
    expect(await index.findDefinitions({ ...asked, startingWith: text })).toEqual([]);
    expect(await index.findDefinitions({ ...asked, names: [text], paths: [text] })).toEqual([]);
    expect(await index.findFiles({ ...asked, endings: [text] })).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});

it("finds definitions by every condition, in the order of their files' lines", async () => {
  const files = {
    "b.py": "def load(): pass\ndef Loader(): pass",
    "a.py": "class Shop:\n  def lock(self): pass\n  def load(self): pass",
  };
  const { index } = await indexed(tree(files));
  const find = async (query: Partial<DefinitionQuery>) =>
    (await index.findDefinitions({ ...asked, ...query })).map(({ path, line }) => `${path}:${line}`);
  expect(await find({ names: ["load"] })).toEqual(["a.py:3", "b.py:1"]);
  expect(await find({ startingWith: "lo" })).toEqual(["a.py:2", "a.py:3", "b.py:1"]);
  expect(await find({ startingWith: "lo", limit: 1 })).toEqual(["a.py:2"]);
  expect(await find({ containers: ["Shop"], names: ["load"] })).toEqual(["a.py:3"]);
  expect(await find({ paths: ["b.py"] })).toEqual(["b.py:1", "b.py:2"]);
  expect(await find({ names: [] })).toEqual([]);
});

it("finds files by whole parts of their paths", async () => {
  const paths = [
    "src/lib/util.ts",
    "lib/util.d.ts",
    "mylib/util.ts",
    "lib/util.test.ts",
    "lib/utils.ts",
    "lib/util.png",
  ];
  const { index } = await indexed(tree(Object.fromEntries(paths.map((path) => [path, ""]))));
  const find = async (...endings: string[]) =>
    (await index.findFiles({ ...asked, endings })).map(({ path }) => path);
  expect(await find("lib/util")).toEqual(["lib/util.d.ts", "src/lib/util.ts"]);
  expect(await find("util.test", "lib/util.test.ts", "lib/utils.ts")).toEqual([
    "lib/util.test.ts",
    "lib/utils.ts",
  ]);
});
