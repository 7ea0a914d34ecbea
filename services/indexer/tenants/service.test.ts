import { randomUUID } from "node:crypto";
import { cpSync, existsSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { startGitServer } from "../testing/git-server.ts";
import { jobFor, startTestIndexer } from "../testing/sources.ts";
import { filesHolding, tree } from "../testing/trees.ts";

async function start(files = { "a.py": "marker = 1\n" } as Record<string, string>) {
  const server = await startGitServer();
  const commit = server.push("r", files);
  const indexer = await startTestIndexer();
  const job = jobFor(server.url("r"));
  expect(await indexer.index(job)).toEqual({ kind: "ready" });
  const goDown = (): void => {
    server.intercept = (_request, response) => response.writeHead(500).end();
  };
  return { ...indexer, server, job, commit, goDown };
}

it("serves the old snapshot during a run, after a failure and at once after a restart", async () => {
  const { server, job, commit, index, status, found, close, dataDir } = await start();
  server.push("r", { "b.py": "marker = 2\n" });
  const asked = new Promise<() => void>((resolve) => {
    server.intercept = (_request, response) => resolve(() => response.writeHead(503).end());
  });
  const outcome = index(job);
  const refuse = await asked;
  expect([await status(job), await found()]).toMatchObject([[{ state: "indexing", commit }], ["a.py"]]);
  refuse();
  expect(await outcome).toEqual({ kind: "failed", problem: "The git server answered 503." });
  expect([await status(job), await found()]).toMatchObject([[{ state: "failed", commit }], ["a.py"]]);
  await close();

  expect(await (await startTestIndexer({ dataDir, exclude: ["a.py"] })).found()).toEqual([]);
  const again = await startTestIndexer({ dataDir });
  expect(await again.found()).toEqual(["a.py"]);
  server.intercept = undefined;
  await again.index(job);
  expect(await again.found()).toEqual(["a.py", "b.py"]);
});

it("drops newly excluded text at once, even while the remote is down", async () => {
  const files = { "a.py": "marker = 1\n", "b.go": "marker := 2\n", "own/c.py": "marker = private_name\n" };
  const { server, job, index, found, dataDir, goDown } = await start(files);
  const strict = { ...job, excludedPaths: ["own/"], excludedLanguages: ["go"] };
  expect(filesHolding(dataDir, "private_name")).toHaveLength(1);
  goDown();
  const outcome = index(strict);
  expect([await found(), filesHolding(dataDir, "private_name")]).toEqual([[], []]);
  await outcome;
  server.intercept = undefined;
  await index(strict);
  expect([await found(), filesHolding(dataDir, "private_name")]).toEqual([["a.py"], []]);
  const loosened = index({ ...strict, excludedLanguages: [] });
  expect(await found()).toEqual(["a.py"]);
  await loosened;
  expect(await found()).toEqual(["a.py", "b.go"]);
});

it("applies the default tenant's exclusions to its folders, from the next start too", async () => {
  const options = {
    dataDir: tree(),
    directories: [tree({ "a.py": "marker\n", "b.go": "marker\n", "c.py": "marker\n" })],
  };
  const first = await startTestIndexer(options);
  await first.excludeFromFolders({ excludedPaths: ["c.py"], excludedLanguages: ["go"] });
  await first.settled();
  expect(await first.status({ tenant: "default" })).toMatchObject([{ state: "ready", files: 1 }]);
  await first.close();
  expect(await (await startTestIndexer(options)).found("default")).toEqual(["a.py"]);
});

it("bounds a tenant's indexes together", async () => {
  const text = Array.from({ length: 3000 }, () => `n_${randomUUID().replaceAll("-", "_")}\n`).join("");
  const { job, index, status } = await start({ "a.txt": text });
  const indexMb = Math.ceil(((await status(job))[0]?.indexBytes ?? 0) / 2 ** 20);
  expect(await index({ ...job, indexMb })).toEqual({ kind: "ready" });
  expect(await index({ ...job, indexMb, source: "second", name: "copy" })).toMatchObject({
    problem: expect.stringContaining(`limit of ${indexMb} MB`),
  });
  expect(await index({ ...job, indexMb, tenant: "two" })).toEqual({ kind: "ready" });
});

it("leaves nothing of a source or a tenant that is removed mid-run", async () => {
  const { server, job, index, remove, removeTenant, found, dataDir } = await start();
  server.intercept = () => {};
  server.requests.length = 0;
  const outcomes = [
    index(job),
    index(job),
    index({ ...job, tenant: "two" }),
    index({ ...job, tenant: "two", source: "b" }),
  ];
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), 60_000);
  await Promise.all([remove(job), removeTenant({ tenant: "two" })]);
  expect(await Promise.all(outcomes)).toEqual(outcomes.map(() => ({ kind: "dropped" })));
  expect([await found(), readdirSync(join(dataDir, "indexes"))]).toEqual([[], []]);
});

it.runIf(existsSync("/proc/self/fd"))(
  "serves 1,000 tenants with few files open, and keeps only those named",
  async () => {
    const { dataDir, close } = await start();
    await close();
    const tenants = Array.from({ length: 1000 }, (_, number) => `t${number}`);
    for (const tenant of tenants)
      cpSync(join(dataDir, "indexes/one"), join(dataDir, "indexes", tenant), { recursive: true });
    const countOpen = (): number =>
      readdirSync("/proc/self/fd").filter(
        (name) =>
          existsSync(`/proc/self/fd/${name}`) && readlinkSync(`/proc/self/fd/${name}`).startsWith(dataDir),
      ).length;
    const { found, keepOnly } = await startTestIndexer({ dataDir });
    for (const tenant of tenants) expect(await found(tenant)).toEqual(["a.py"]);
    expect(countOpen()).toBe(512);

    const absent = { tenant: "t1", source: "other" };
    expect(await keepOnly({ sources: [{ tenant: "t0", source: "first" }, absent] })).toEqual({
      missing: [absent],
    });
    expect([await found("t0"), await found("t1"), await found("t999"), countOpen()]).toEqual([
      ["a.py"],
      [],
      [],
      1,
    ]);
    expect(filesHolding(dataDir, "marker")).toEqual([expect.stringContaining("indexes/t0/")]);
  },
);
