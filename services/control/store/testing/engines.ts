import { afterAll, beforeEach, describe, onTestFinished } from "vitest";
import { type DatabaseOptions, openDatabase } from "#infra/sql/database";
import { scratchFolder } from "../../../../e2e/testing/folders.ts";
import { type Postgres, startPostgres } from "../../../../e2e/testing/postgres.ts";
import { installTimeoutMs } from "../../../../e2e/testing/programs.ts";
import { type Engine, migrate, type Store } from "../store.ts";

/** Not migrated, and closed when the test ends. */
export async function connect(options: DatabaseOptions): Promise<Store & { close(): Promise<void> }> {
  const database = await openDatabase(options);
  onTestFinished(() => database.close());
  return database;
}

/** Gives the tests of the enclosing suite empty databases, on one server that the first of them starts. */
export function usePostgres(): () => Promise<DatabaseOptions> {
  let server: Postgres | undefined;
  beforeEach(async (context) => {
    server ??= await startPostgres(context);
  }, installTimeoutMs);
  afterAll(() => server?.close());
  return async () => ({ dataDir: scratchFolder(), databaseUrl: await server?.createDatabase() });
}

export type EngineSuite = {
  engine: Engine;
  /** An empty database, for a test that opens it more than once or hands it to a command. */
  createDatabase(): Promise<DatabaseOptions>;
};

/** `openStore` gives a fresh, migrated store. Call it in a test or in `beforeEach`: it is closed with the test. */
export function describeOnEachEngine(
  name: string,
  define: (openStore: () => Promise<Store>, suite: EngineSuite) => void,
): void {
  for (const engine of ["sqlite", "postgres"] as const) {
    describe(`${name} on ${engine}`, () => {
      const createDatabase =
        engine === "postgres" ? usePostgres() : async () => ({ dataDir: scratchFolder() });
      async function openStore(): Promise<Store> {
        const store = await connect(await createDatabase());
        await migrate(store);
        return store;
      }
      define(openStore, { engine, createDatabase });
    });
  }
}
