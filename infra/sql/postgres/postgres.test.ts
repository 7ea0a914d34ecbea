import { inspect } from "node:util";
import { sql } from "kysely";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { closedPort } from "../../../e2e/testing/ports.ts";
import { type Postgres, startPostgres } from "../../../e2e/testing/postgres.ts";
import { installTimeoutMs } from "../../../e2e/testing/programs.ts";
import type { Database } from "../database.ts";
import { openPostgres } from "./open.ts";

let server: Postgres;
beforeEach(async (context) => {
  server ??= await startPostgres(context);
}, installTimeoutMs);
afterAll(() => server?.close());

async function open(queryMs = 60_000): Promise<Database> {
  const database = await openPostgres(await server.createDatabase(), { connectMs: 30_000, queryMs });
  onTestFinished(() => database.close());
  return database;
}

const unavailable = { code: "store-unavailable" };
const ping = async ({ db }: Database): Promise<unknown> => (await sql`select 1 as one`.execute(db)).rows;

test("gives bigints, counts and sums as numbers", async () => {
  const query = sql`select count(*) as count, sum(n) as sum, max(n) as max from (values (${2 ** 50}::bigint)) as t (n)`;
  expect((await query.execute((await open()).db)).rows).toEqual([{ count: 1, sum: 2 ** 50, max: 2 ** 50 }]);
});

test("is unavailable while the server is down, even within a transaction, and then reconnects", async () => {
  const database = await open();
  await Promise.all([ping(database), ping(database), ping(database)]);
  const interrupted = database.db.transaction().execute(async (db) => {
    await server.stop();
    await ping({ ...database, db });
  });
  await expect(interrupted).rejects.toMatchObject(unavailable);
  await expect(ping(database)).rejects.toMatchObject(unavailable);
  await server.start();
  expect(await ping(database)).toEqual([{ one: 1 }]);
});

test("gives up on a query that does not answer, and does not use its connection again", async () => {
  const database = await open(1_500);
  const stuck = database.db.transaction().execute((db) => sql`select pg_sleep(600)`.execute(db));
  await expect(stuck).rejects.toMatchObject(unavailable);
  expect(await ping(database)).toEqual([{ one: 1 }]);
});

test("leaves a query's own fault as it is", async () => {
  await expect(sql`select 1 / 0`.execute((await open()).db)).rejects.toMatchObject({ code: "22012" });
});

test("rewrites a small table without its deleted rows", async () => {
  const { db, scrub } = await open();
  await sql`create table notes as select 'a-deleted-secret' as body`.execute(db);
  await db.deleteFrom("notes").execute();
  const size = async (): Promise<unknown> =>
    (await sql`select pg_relation_size('notes') as bytes`.execute(db)).rows;
  expect(await size()).toEqual([{ bytes: 8_192 }]);
  await scrub();
  expect(await size()).toEqual([{ bytes: 0 }]);
});

test("names the cause of a refusal, and never the password", async () => {
  const { host } = new URL(await server.createDatabase());
  for (const [url, reason] of [
    [`postgres://tandem:wrong-hunter2@${host}/postgres`, /password authentication failed/],
    [`postgres://tandem@${host}/postgres?password=hunter2`, /password authentication failed/],
    [
      `postgres://tandem:hunter2@127.0.0.1:${await closedPort()}/tandem`,
      /127\.0\.0\.1:\d+\/tandem is unavailable/,
    ],
    [`postgres://tandem:a/hunter2@${host}/postgres`, /percent-encode/],
    [`postgres://tandem:hunter2%zz@${host}/postgres`, /percent-encode/],
  ] as const) {
    const error = await openPostgres(url).catch((thrown) => thrown);
    expect(error.message).toMatch(reason);
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  }
});

test("refuses an encoding that cannot hold every name", async () => {
  const url = await server.createDatabase("template template0 encoding 'LATIN1'");
  await expect(openPostgres(url)).rejects.toThrow(/is in LATIN1/);
});
