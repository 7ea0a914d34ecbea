import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { jobFor, startTestIndexer } from "../../testing/sources.ts";
import { commit, git, tree, write } from "../../testing/trees.ts";
import { findWithinRoots } from "./folder.ts";

/** The allowed root lies inside a repository, and beside another whose name starts like its own. */
function layOut() {
  const base = tree({ "root/r/a.py": "marker = 1\n", "root2/b.py": "marker = 2\n" });
  const [root, inside, outside] = [join(base, "root"), join(base, "root/r"), join(base, "root2")];
  for (const folder of [inside, outside]) commit(folder);
  git(base, "init");
  const find = (path: string) =>
    findWithinRoots(new URL(`file://${root}/${path}`), [root], join(root, "indexes"));
  return { root, inside, outside, find };
}
type Layout = ReturnType<typeof layOut>;

function relink(path: string, target: string): void {
  rmSync(path, { recursive: true, force: true });
  symlinkSync(target, path);
}

it.each<[string, string, (layout: Layout) => void]>([
  ["dots", "../root2", () => {}],
  ["encoded dots", "%2e%2e/root2", () => {}],
  ["a missing folder", "../nothing", () => {}],
  ["the indexes", "indexes/other", () => {}],
  ["a link", "l", ({ root, outside }) => relink(`${root}/l`, outside)],
  ["a missing folder behind a link", "l/nothing", ({ root, outside }) => relink(`${root}/l`, outside)],
  ["a linked .git", "r", ({ inside, outside }) => relink(`${inside}/.git`, `${outside}/.git`)],
  ["a .git file", "p", ({ root }) => write(root, { "p/.git": "gitdir: ../../root2/.git\n" })],
  ["commondir", "r", ({ inside, outside }) => write(inside, { ".git/commondir": `${outside}/.git\n` })],
  [
    "linked objects",
    "r",
    ({ inside, outside }) => relink(`${inside}/.git/objects`, `${outside}/.git/objects`),
  ],
  [
    "a linked pack",
    "r",
    ({ inside, outside }) => relink(`${inside}/.git/objects/pack/a.pack`, `${outside}/b.py`),
  ],
  [
    "alternates of alternates",
    "r",
    ({ root, outside }) =>
      write(root, {
        "r/.git/objects/info/alternates": "../../../o\n",
        "o/info/alternates": `${outside}/.git/objects\n`,
      }),
  ],
  [
    "dots after a link",
    "r",
    ({ root, outside }) => {
      relink(`${root}/l`, outside);
      write(root, { "r/.git/objects/info/alternates": `${root}/l/../root2/.git/objects\n` });
    },
  ],
  ["quoted alternates", "r", ({ inside }) => write(inside, { ".git/objects/info/alternates": '"\\057a"\n' })],
])("refuses to leave the roots by %s", async (_way, path, prepare) => {
  const layout = layOut();
  prepare(layout);
  await expect(layout.find(path)).rejects.toThrow("TANDEM_REPOSITORY_ROOTS");
});

it("looks for no repository above the folder, and takes no encoded slash", async () => {
  const { root, find } = layOut();
  mkdirSync(join(root, "plain"));
  await expect(find("plain")).rejects.toThrow("not the top of a git repository");
  await expect(find("..%2Froot2")).rejects.toThrow("malformed");
});

it("indexes bare, shared and linked repositories in the roots, and checks again at each run", async () => {
  const { root, inside, outside } = layOut();
  git(root, "clone", "--bare", "--shared", "r", "a b.git");
  git(inside, "worktree", "add", "../linked");
  write(inside, { "uncommitted.py": "marker = 3\n" });
  const { index, found } = await startTestIndexer();
  const job = (path: string) =>
    jobFor(`file://${root}/${path}`, { tenant: path, reach: { roots: [root], hosts: [] } });
  for (const path of ["r", "a%20b.git", "linked"])
    expect([await index(job(path)), await found(path)]).toEqual([{ kind: "ready" }, ["a.py"]]);
  relink(inside, outside);
  expect(await index(job("r"))).toMatchObject({
    problem: expect.stringContaining("TANDEM_REPOSITORY_ROOTS"),
  });
  expect(await found("r")).toEqual(["a.py"]);
});
