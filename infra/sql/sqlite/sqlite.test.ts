import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Kysely, sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../e2e/testing/folders.ts";
import { type Database, openDatabase } from "../database.ts";

async function open(dataDir = scratchFolder()): Promise<Database & { dataDir: string }> {
  const database = await openDatabase({ dataDir });
  onTestFinished(() => database.close());
  await sql`create table if not exists notes (id bigint primary key, body text)`.execute(database.db);
  return { ...database, dataDir };
}

const add = (db: Database["db"], id: number, body: unknown = ""): Promise<unknown> =>
  db.insertInto("notes").values({ id, body }).execute();
const ids = async (db: Database["db"]): Promise<number[]> =>
  (await db.selectFrom("notes").select("id").orderBy("id").execute()).map(({ id }) => id);
const holds = (folder: string, text: string): boolean =>
  readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(text));
const reading = <Value>({ db }: Database, work: (db: Kysely<unknown>) => Promise<Value>): Promise<Value> =>
  db.transaction().setAccessMode("read only").execute(work);

test("keeps the file and its log from other users", async () => {
  const { dataDir } = await open();
  const modes = readdirSync(dataDir).map((name) => [name, statSync(join(dataDir, name)).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({
    "tandem.db": 0o600,
    "tandem.db-shm": 0o600,
    "tandem.db-wal": 0o600,
  });
});

test("binds whole numbers as integers, and survives a value that it cannot store", async () => {
  const { db } = await open(join(scratchFolder(), "a folder #1?"));
  await add(db, Number.MAX_SAFE_INTEGER, 7);
  await expect(add(db, 2, new Date())).rejects.toThrow("cannot store a value of the type Date");
  expect(await db.selectFrom("notes").selectAll().execute()).toEqual([
    { id: Number.MAX_SAFE_INTEGER, body: "7" },
  ]);
});

test("undoes a transaction that fails, and goes on", async () => {
  const { db } = await open();
  const twice = db
    .transaction()
    .execute((transaction) => add(transaction, 1).then(() => add(transaction, 1)));
  await expect(twice).rejects.toMatchObject({ code: "SQLITE_CONSTRAINT_PRIMARYKEY" });
  await add(db, 2);
  expect(await ids(db)).toEqual([2]);
});

test("writes and reads while a report is open, which keeps its own moment", async () => {
  const database = await open();
  await reading(database, async (snapshot) => {
    expect(await ids(snapshot)).toEqual([]);
    await add(database.db, 1);
    expect([await ids(snapshot), await ids(database.db)]).toEqual([[], [1]]);
  });
});

test("loses no update when two openers read and then write", async () => {
  const first = await open();
  const second = await open(first.dataDir);
  const append = ({ db }: Database): Promise<unknown> =>
    db.transaction().execute(async (transaction) => add(transaction, (await ids(transaction)).length));
  await Promise.all(Array.from({ length: 20 }, (_, index) => append(index % 2 ? first : second)));
  expect(await ids(first.db)).toEqual([...Array(20).keys()]);
});

test("scrubs deleted text from the disk, even if a reader delays it", async () => {
  const database = await open();
  const { db, dataDir, scrub } = database;
  await add(db, 1, "first-secret");
  await db.deleteFrom("notes").execute();
  expect(holds(dataDir, "first-secret")).toBe(true);
  await scrub();
  expect(holds(dataDir, "first-secret")).toBe(false);

  await add(db, 2, "second-secret");
  await reading(database, async (snapshot) => {
    await ids(snapshot);
    await db.deleteFrom("notes").execute();
    await scrub();
  });
  await vi.waitFor(() => expect(holds(dataDir, "second-secret")).toBe(false), { timeout: 60_000 });
});

test("refuses a file that is no database, and leaves it alone", async () => {
  const text = "Some notes, and no database.\n".repeat(100);
  const dataDir = scratchFolder({ "tandem.db": text });
  await expect(openDatabase({ dataDir })).rejects.toMatchObject({
    code: "store-unavailable",
    message: expect.stringContaining(`${join(dataDir, "tandem.db")} is damaged, or is not a database`),
  });
  expect(readFileSync(join(dataDir, "tandem.db"), "utf8")).toBe(text);
});

test("names a database that was cut short, a folder in its place, and a data folder that is a file", async () => {
  const { db, dataDir, close } = await open();
  await add(db, 1, "x".repeat(50_000));
  await close();
  const cut = scratchFolder({ "tandem.db": readFileSync(join(dataDir, "tandem.db")).subarray(0, 9_000) });
  await expect(openDatabase({ dataDir: cut })).rejects.toThrow(/is damaged/);
  await expect(openDatabase({ dataDir: scratchFolder({ "tandem.db/x": "" }) })).rejects.toThrow(
    /is not a database/,
  );
  await expect(openDatabase({ dataDir: join(cut, "tandem.db") })).rejects.toThrow(/cannot be created/);
});
