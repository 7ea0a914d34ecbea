import { Redis } from "ioredis";
import pg from "pg";
import { describe, expect, it } from "vitest";
import { jobFor } from "../../../services/indexer/testing/sources.ts";
import { eventually, exchanges, holdNext, startRig } from "./rig.ts";

const ready = { kind: "ready" };
const revision = (number: number) => ({ occasion: { id: `${number}`, revision: number } });

/** Every row or key of the queue, as text. */
async function dump({ redis, databaseUrl }: Awaited<ReturnType<typeof startRig>>): Promise<string> {
  if (redis) {
    const client = new Redis(redis.url);
    const read = async (key: string) => {
      const type = await client.type(key);
      return type === "hash" ? client.hgetall(key) : type === "stream" ? client.xrange(key, "-", "+") : key;
    };
    return JSON.stringify(
      await Promise.all((await client.keys("*")).map(read)).finally(() => client.disconnect()),
    );
  }
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const { rows } = await client
    .query("select schema_to_xml('tandem_jobs', true, false, '') as text")
    .finally(() => client.end());
  return rows[0].text;
}

describe.for(["PostgreSQL", "Redis"] as const)("on %s", (queue) => {
  it("runs once what two controls ask of two indexers, and loses no push made during a run", async (context) => {
    const { git, control, indexer, said } = await startRig(context, queue);
    const [a, b] = await Promise.all([control(), control(), indexer(), indexer()]);
    const first = git.push("r", { "a.py": "marker = 1\n" });
    const job = jobFor(git.url("r"), revision(1));
    expect(await Promise.all([a.index(job), b.index(job)])).toEqual([ready, ready]);
    expect(await b.index(job)).toEqual(ready);
    expect([exchanges(git), await b.status(job)]).toMatchObject([3, [{ state: "ready", commit: first }]]);

    const held = holdNext(git);
    const runs = [a.index({ ...job, ...revision(2) })];
    const pass = await held;
    runs.push(...[3, 4, 5].map((number) => b.index({ ...job, ...revision(number) })));
    expect(await a.status(job)).toMatchObject([{ state: "indexing", commit: first }]);
    let second = "";
    // The push comes after the run under way has had its answer.
    git.intercept = (request, _response, next) => {
      if (request.method === "GET") second ||= git.push("r", { "b.py": "marker = 2\n" });
      next();
    };
    pass();
    expect(await Promise.all(runs)).toEqual([ready, ready, ready, ready]);
    expect(await a.status(job)).toMatchObject([{ commit: second, files: 2 }]);
    expect(said.filter((line) => line.startsWith("indexed"))).toHaveLength(2);
    expect(await a.index({ ...job, ...revision(4) })).toEqual({ kind: "dropped" });
  });

  it("tries again after a passing fault but not a lasting one, and keeps no finished job", async (context) => {
    const rig = await startRig(context, queue);
    const { git } = rig;
    const { index, removeTenant } = await rig.control();
    const credentials = { user: "me", password: "the-git-token" };
    const waiting = index(jobFor(git.url("doomed"), { tenant: "gone", credentials }));
    await eventually(async () => expect(await dump(rig)).toContain("the-git-token"));
    await removeTenant({ tenant: "gone" });
    expect(await waiting).toEqual({ kind: "dropped" });
    expect(await dump(rig)).not.toMatch(/the-git-token|doomed/);

    await rig.indexer();
    git.push("r", { "a.py": "marker = 1\n" });
    git.intercept = (_request, response, pass) =>
      exchanges(git) < 2 ? response.writeHead(503).end() : pass();
    expect(await index(jobFor(git.url("r"), { credentials }))).toEqual(ready);
    git.requests.length = 0;
    git.intercept = (_request, response) => response.writeHead(404).end();
    expect(await index(jobFor(git.url("r"), { credentials }))).toEqual({
      kind: "failed",
      problem: "The git server has no repository at this URL, or hides it.",
    });
    expect(exchanges(git)).toBe(1);
    await eventually(async () => expect(await dump(rig)).not.toMatch(/the-git-token|127\.0\.0\.1/));
  });

  it("hands a job back when its indexer stops, and outlives the queue's server", async (context) => {
    const { git, control, indexer, queueServer } = await startRig(context, queue);
    const [{ index }, leaving] = [await control(), await indexer()];
    git.push("r", { "a.py": "marker = 1\n" });
    const held = holdNext(git);
    const run = index(jobFor(git.url("r")));
    await held;
    await leaving.close();
    const staying = await indexer();
    expect(await run).toEqual(ready);

    await queueServer.stop();
    const during = index(jobFor(git.url("r"), { source: "second" }));
    const late = await indexer();
    expect(await late.problem()).toMatch(
      new RegExp(`^The job queue in ${queue} at 127\\.0\\.0\\.1:.* is unavailable`),
    );
    await queueServer.start();
    expect(await during).toEqual(ready);
    await eventually(async () =>
      expect([await staying.problem(), await late.problem()]).toEqual([undefined, undefined]),
    );
    await late.close();
    expect(await index(jobFor(git.url("r"), { source: "third" }))).toEqual(ready);
  });
});

it("gives up on a fault that does not pass, after four attempts", async (context) => {
  const { git, control, indexer } = await startRig(context);
  const [{ index }] = [await control(), await indexer()];
  git.intercept = (_request, response) => response.writeHead(502).end();
  expect(await index(jobFor(git.url("r")))).toEqual({
    kind: "failed",
    problem: "The git server answered 502.",
  });
  expect(exchanges(git)).toBe(4);
});
