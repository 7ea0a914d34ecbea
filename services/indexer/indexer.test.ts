import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import type { Index } from "#proto/repositories";
import { openCatalog } from "./catalog.ts";
import { type IndexerOptions, startIndexer } from "./indexer.ts";
import { commit, git, pathsWith, tree, write } from "./testing/trees.ts";

async function start(options: Partial<IndexerOptions>) {
  const said: string[] = [];
  const all = { dataDir: tree(), directories: [], exclude: [], watch: false, ...options };
  const indexer = await startIndexer(all, (line) => said.push(line), new AbortController().signal);
  onTestFinished(indexer.close);
  return { indexer, index: indexer.of("default"), said };
}

/** Sooner than the watcher's look of last resort. */
const eventually = (check: () => Promise<unknown>) => vi.waitFor(check, { timeout: 45_000, interval: 50 });
const finds = (index: Index, paths: string[]) =>
  eventually(async () => expect((await pathsWith(index, "marker")).sort()).toEqual(paths));

it("answers at once, then serves each folder under its own name, to the default tenant only", async () => {
  const root = tree({ "a/src/a.py": "marker = 1\n", "b/src/b.py": "marker = 2\n" });
  const { indexer, index, said } = await start({
    directories: ["a/src", "b/src", "a/src"].map((path) => join(root, path)),
  });
  expect(await pathsWith(index, "marker")).toEqual([]);
  await indexer.settled();
  expect(await index.repositories()).toMatchObject([
    { name: "src", state: "ready", files: 1, lines: 1 },
    { name: "src-2", state: "ready", root: join(root, "b/src") },
  ]);
  expect(said).toContain("indexed src: 1 file, 1 line");
  expect(await pathsWith(index, "marker")).toEqual(["a.py", "b.py"]);
  expect(await indexer.of("other").findFiles({ repositories: ["src"], endings: ["a.py"], limit: 1 })).toEqual(
    [],
  );
});

it("follows new, changed, renamed and deleted files, ignore rules and branches", async () => {
  const root = tree({ "a.py": "marker = 1\n" });
  commit(root);
  const { index } = await start({ directories: [root], watch: true });
  await finds(index, ["a.py"]);
  git(root, "switch", "--create", "work");
  write(root, { "new/deep/b.py": "marker = 2\n", "a.py": "other = 1\n" });
  await finds(index, ["new/deep/b.py"]);
  renameSync(join(root, "new"), join(root, "old"));
  write(root, { "new/deep/c.py": "other = 3\n" });
  await finds(index, ["old/deep/b.py"]);
  write(root, { "new/deep/c.py": "marker = 3\n" });
  await finds(index, ["new/deep/c.py", "old/deep/b.py"]);
  write(root, { ".gitignore": "old/\n" });
  await finds(index, ["new/deep/c.py"]);
  rmSync(join(root, "new/deep/c.py"));
  await finds(index, []);
  write(root, { ".gitignore": "" });
  await finds(index, ["old/deep/b.py"]);
  commit(root);
  git(root, "switch", "main");
  await finds(index, ["a.py"]);
  write(root, { ".git/info/exclude": "a.py\n" });
  await finds(index, []);
});

it("follows a registered branch", async () => {
  const [root, dataDir] = [tree({ "a.py": "marker = 1\n" }), tree()];
  commit(root);
  openCatalog(dataDir, "default").register({ name: "r", root, ref: "main", exclude: [] });
  const { index } = await start({ dataDir, watch: true });
  await finds(index, ["a.py"]);
  write(root, { "b.py": "marker = 1\n" });
  const second = commit(root);
  await finds(index, ["a.py", "b.py"]);
  expect(await index.repositories()).toMatchObject([{ commit: second }]);
});

it("serves the last snapshot while its folder is gone, and says why", async () => {
  const root = join(tree({ "r/a.py": "marker = 1\n" }), "r");
  const { index, said } = await start({ directories: [root], watch: true });
  await finds(index, ["a.py"]);
  renameSync(root, `${root}-moved`);
  const problem = `Cannot read ${root}: no such file or directory.`;
  await eventually(async () =>
    expect(await index.repositories()).toMatchObject([{ state: "failed", problem }]),
  );
  expect(said).toContain(`indexing ${basename(root)} failed: ${problem}`);
  expect(await pathsWith(index, "marker")).toEqual(["a.py"]);
  write(root, { "b.py": "marker = 1\n" });
  await finds(index, ["b.py"]);
});

it("serves a stored snapshot from the start, but not one made with other exclusions", async () => {
  const options = {
    dataDir: tree(),
    directories: [tree({ "a.py": "marker = 1\n", "b.py": "marker = 2\n" })],
  };
  await (await start(options)).indexer.settled();
  const again = await start(options);
  expect(await pathsWith(again.index, "marker")).toEqual(["a.py", "b.py"]);
  await again.indexer.settled();
  const stricter = await start({ ...options, exclude: ["b.py"] });
  expect(await pathsWith(stricter.index, "marker")).toEqual([]);
  await finds(stricter.index, ["a.py"]);
});

it("names a folder that is not there, or is a file", async () => {
  const root = tree({ "a.py": "" });
  await expect(start({ directories: [join(root, "nope")] })).rejects.toThrow(
    "nope cannot be read: no such file",
  );
  await expect(start({ directories: [join(root, "a.py")] })).rejects.toThrow("a.py is a file");
});
