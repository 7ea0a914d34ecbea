import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { withStoreLock } from "../store/lock.ts";
import { openSnapshot } from "../store/snapshot.ts";
import { indexed, pathsWith, search, tree, write } from "../testing/trees.ts";
import { runJob } from "./job.ts";
import { countKept } from "./plan.ts";

/** Large enough for its segment to be kept. */
const ballast = { "ballast.txt": "some words of ballast on a line\n".repeat(8_000) };
/** A file that was written a moment ago is read again by the next run. */
const age = () => sleep(30);

it("reads only what changed, and leaves an open snapshot and its segment as they were", async () => {
  const [root, dataDir] = [tree({ ...ballast, "a.py": "before = 1\n", "b.py": "doomed = 1\n" }), tree()];
  await age();
  const first = await indexed(root, { dataDir });
  const base = join(first.job.storeDir, first.manifest.segments[0]?.name ?? "");
  const bytes = readFileSync(base);
  expect(await indexed(root, { dataDir })).toMatchObject({ readFiles: 0, manifest: first.manifest });

  write(root, { "a.py": "behind = 1\n" });
  rmSync(join(root, "b.py"));
  const second = await indexed(root, { dataDir });
  expect([second.readFiles, second.manifest.segments.length]).toEqual([1, 2]);
  expect(second.manifest.id).not.toBe(first.manifest.id);
  expect(await search(second.index, "before", "behind", "doomed")).toMatchObject([{ text: "behind = 1" }]);
  expect(await second.index.findFiles({ repositories: ["r"], endings: ["b"], limit: 9 })).toEqual([]);
  expect(await pathsWith(first.index, "before", "doomed")).toEqual(["a.py", "b.py"]);
  expect(readFileSync(base).equals(bytes)).toBe(true);

  utimesSync(join(root, "a.py"), 1, 1);
  expect((await indexed(root, { dataDir })).manifest.id).toBe(second.manifest.id);
});

it("holds, after any edits, what a fresh index would", async () => {
  const edit = fc.record({ file: fc.nat(4), size: fc.constantFrom(-1, 0, 3, 5_000) });
  const property = fc.asyncProperty(fc.array(edit, { minLength: 6, maxLength: 9 }), async (edits) => {
    const [root, dataDir] = [tree(ballast), tree()];
    for (const [turn, { file, size }] of edits.entries()) {
      if (size < 0) rmSync(join(root, `${file}.py`), { force: true });
      else
        write(root, {
          [`${file}.py`]: `def marker(turn${turn}): pass\n${`"${"pad ".repeat(12)}"\n`.repeat(size)}`,
        });
      await age();
      await indexed(root, { dataDir });
    }
    const describe = async ({ index, manifest }: Awaited<ReturnType<typeof indexed>>) => [
      manifest.id,
      manifest.lines,
      await index.findDefinitions({ repositories: ["r"], limit: 99 }),
      (await search(index, "marker")).map(({ path, text }) => path + text).sort(),
    ];
    const grown = await indexed(root, { dataDir });
    expect(await describe(grown)).toEqual(await describe(await indexed(root)));
    expect(readdirSync(grown.job.storeDir)).toHaveLength(grown.manifest.segments.length + 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 5 });
});

it.each([
  ["a small change keeps a large segment", [[9e6, 9e6]], 1e3, 1],
  [
    "a small segment is written again",
    [
      [9e6, 9e6],
      [1e4, 1e4],
    ],
    1e3,
    1,
  ],
  [
    "a large change takes in the older segments",
    [
      [9e6, 9e6],
      [2e6, 2e6],
    ],
    1e6,
    0,
  ],
  [
    "a segment that is mostly dead goes, with those after it",
    [
      [9e7, 9e7],
      [2e7, 9e6],
      [1e6, 1e6],
    ],
    0,
    1,
  ],
])("%s", (_, sizes, changedBytes, kept) => {
  expect(
    countKept(
      sizes.map(([bytes = 0, liveBytes = 0]) => ({ bytes, liveBytes })),
      changedBytes,
    ),
  ).toBe(kept);
});

it.each<[string, (segment: string, manifest: string) => void]>([
  ["a segment that is gone", (segment) => rmSync(segment)],
  ["a segment that is cut short", (segment) => truncateSync(segment, 5_000)],
  ["a damaged manifest", (_, manifest) => writeFileSync(manifest, "{")],
  [
    "another format",
    (_, manifest) =>
      writeFileSync(manifest, readFileSync(manifest, "utf8").replace(/"format":\d+/, '"format":0')),
  ],
])("builds again after %s", async (_, damage) => {
  const [root, dataDir] = [tree({ "a.py": "alpha = 1\n" }), tree()];
  await age();
  const { job, manifest } = await indexed(root, { dataDir });
  damage(join(job.storeDir, manifest.segments[0]?.name ?? ""), join(job.storeDir, "snapshot.json"));
  expect(openSnapshot(job.storeDir)).toBeUndefined();
  expect(await pathsWith((await indexed(root, { dataDir })).index, "alpha")).toEqual(["a.py"]);
});

it("makes a snapshot that can be read from a copy elsewhere", async () => {
  const { job } = await indexed(tree({ "a.py": "alpha = 1\n" }));
  const copy = tree();
  cpSync(job.storeDir, copy, { recursive: true });
  rmSync(job.storeDir, { recursive: true });
  expect(openSnapshot(copy)?.segments[0]?.chunks([1])).toMatchObject([{ path: "a.py", text: "alpha = 1" }]);
});

it("waits while another holds the store", async () => {
  const { job } = await indexed(tree({ "a.py": "alpha = 1\n" }));
  let run: ReturnType<typeof runJob> | undefined;
  await withStoreLock(job.storeDir, async () => {
    const first = await new Promise((resolve) => {
      run = runJob({ ...job, rebuild: true }, resolve);
    });
    expect(first).toEqual({ phase: "waiting" });
  });
  expect((await run)?.readFiles).toBe(1);
});
