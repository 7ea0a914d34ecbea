import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commit, git, indexed, pathsWith, search, tree, write } from "../testing/trees.ts";

it("reads a commit and not the working tree, and then only what the next one changed", async () => {
  const big = "filler = 1\n".repeat(20_000);
  const root = tree({ "a b\n.py": "first = 1\n", "big.py": `${big}last = 2\n`, "empty.py": "" });
  symlinkSync("../elsewhere", join(root, "out"));
  const [dataDir, first] = [tree(), commit(root)];
  write(root, { "a b\n.py": "second = 1\n" });

  const before = await indexed(root, { dataDir, ref: "main" });
  expect([before.manifest.commit, before.skipped]).toEqual([first, { out: "outside-link" }]);
  expect(await pathsWith(before.index, "first", "second")).toEqual(["a b\n.py"]);
  expect(await search(before.index, "second")).toEqual([]);
  expect(await search(before.index, "last")).toMatchObject([{ endLine: 20_001 }]);

  const second = commit(root);
  const after = await indexed(root, { dataDir, ref: "main" });
  expect([after.manifest.commit, after.readFiles]).toEqual([second, 1]);
  expect(await pathsWith(after.index, "second")).toEqual(["a b\n.py"]);
});

it("reads a bare repository, and reports a missing object", async () => {
  const root = tree({ "a.py": "alpha = 1\n", "b.py": "beta = 1\n" });
  commit(root);
  const bare = join(tree(), "r.git");
  git(root, "clone", "--bare", ".", bare);
  const id = git(root, "rev-parse", "HEAD:a.py");
  rmSync(join(bare, "objects", id.slice(0, 2), id.slice(2)));
  expect(await indexed(bare, { ref: "HEAD" })).toMatchObject({
    paths: ["b.py"],
    skipped: { "a.py": "unreadable" },
  });
});

it("names a commit that does not exist", async () => {
  const root = tree({ "a.py": "" });
  await expect(indexed(root, { ref: "HEAD" })).rejects.toThrow("is not in a git repository");
  commit(root);
  for (const ref of ["mian", "--all"])
    await expect(indexed(root, { ref })).rejects.toThrow(`has no commit, branch or tag "${ref}"`);
});

it("runs no program that the repository's config names", async () => {
  const origin = tree({ "a.py": "alpha = 1\n", ".gitattributes": "* filter=mark\n" });
  commit(origin);
  git(origin, "config", "uploadpack.allowFilter", "true");
  const scratch = tree({ mark: '#!/bin/sh\ntouch "$0.ran"\nexit 1\n' });
  const [program, partial] = [join(scratch, "mark"), join(scratch, "partial")];
  chmodSync(program, 0o755);
  git(scratch, "clone", "--no-checkout", "--filter=blob:none", `file://${origin}`, partial);
  for (const root of [origin, partial]) {
    for (const key of [
      "core.fsmonitor",
      "filter.mark.smudge",
      "filter.mark.clean",
      "remote.origin.uploadpack",
    ])
      git(root, "config", key, program);
    git(root, "config", "protocol.file.allow", "always");
  }
  expect((await indexed(origin)).paths).toContain("a.py");
  expect((await indexed(origin, { ref: "HEAD" })).paths).toContain("a.py");
  await expect(indexed(partial, { ref: "HEAD" })).rejects.toThrow("git cannot read");
  expect(existsSync(`${program}.ran`)).toBe(false);

  expect(() => git(partial, "cat-file", "-p", "HEAD:a.py")).toThrow();
  expect(existsSync(`${program}.ran`)).toBe(true);
});
