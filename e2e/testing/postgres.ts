import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { inject, type TestContext } from "vitest";
import { createPostgres, postgresProgram, preparePostgres } from "../../scripts/programs/postgres.js";
import { closedPort } from "./ports.ts";
import { requireProgram } from "./programs.ts";

const run = promisify(execFile);

export type Postgres = {
  /** The URL of a new, empty database. `options` are those of CREATE DATABASE. */
  createDatabase(options?: string): Promise<string>;
  /** Ends every connection, as a crash would. The data and the port stay for `start`. */
  stop(): Promise<void>;
  start(): Promise<void>;
  close(): Promise<void>;
};

/** `initdb` is slow, so it runs once in a test run, and later servers start from a copy. */
async function createCluster(postgres: string, folder: string): Promise<void> {
  const template = join(inject("scratchRoot"), "postgres-template");
  const isFirst = !existsSync(template);
  if (!isFirst) await run("cp", ["-Rp", `${template}/.`, folder]);
  await preparePostgres(postgres, folder);
  if (!isFirst) return;
  // Tests run side by side, so the copy appears whole, and the first one stands.
  const copy = `${template}-${basename(folder)}`;
  await run("cp", ["-Rp", folder, copy]);
  await rename(copy, template).catch(() => {});
}

/** A real server on a loopback port. The caller closes it. */
export async function startPostgres(context: Pick<TestContext, "skip">): Promise<Postgres> {
  const postgres = await requireProgram(context, postgresProgram);
  // Not under the run's scratch folder, which only its owner may enter.
  const folder = mkdtempSync(join(tmpdir(), "tandem-postgres-"));
  await createCluster(postgres, folder);
  const server = createPostgres(postgres, { folder, port: await closedPort(), settings: ["fsync=off"] });
  let databases = 0;

  async function createDatabase(options = ""): Promise<string> {
    const name = `test_${++databases}`;
    const client = new pg.Client(`${server.origin}/postgres`);
    await client.connect();
    await client.query(`create database ${name} ${options}`).finally(() => client.end());
    return `${server.origin}/${name}`;
  }

  async function close(): Promise<void> {
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  await server.start();
  return { createDatabase, stop: () => server.stop(), start: server.start, close };
}
