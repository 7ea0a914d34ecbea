import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { inject, type TestContext } from "vitest";
import { closedPort } from "./ports.ts";
import { type Program, requireProgram } from "./programs.ts";

const run = promisify(execFile);

export type Postgres = {
  /** The URL of a new, empty database. `options` are those of CREATE DATABASE. */
  createDatabase(options?: string): Promise<string>;
  /** Ends every connection, as a crash would. The data and the port stay for `start`. */
  stop(): Promise<void>;
  start(): Promise<void>;
  close(): Promise<void>;
};

/** PostgreSQL refuses to run as root, so it then runs as nobody. */
const nobody = 65_534;
const account = { cwd: tmpdir(), ...(process.getuid?.() === 0 && { uid: nobody, gid: nobody }) };
const debianRoot = "/usr/lib/postgresql";

const program: Program = {
  name: "postgres",
  condaSpec: "postgresql",
  debianPackage: "postgresql",
  folders: () =>
    (existsSync(debianRoot) ? readdirSync(debianRoot) : []).map((v) => join(debianRoot, v, "bin")),
  accepts: (_, path) => run(path, ["--version"], account).then(Boolean, () => false),
};

async function giveToServer(folder: string): Promise<void> {
  if (account.uid) await run("chown", ["-R", `${nobody}:${nobody}`, folder]);
}

/** `initdb` is slow, so it runs once in a test run, and later servers start from a copy. */
async function createCluster(postgres: string, folder: string): Promise<void> {
  const template = join(inject("scratchRoot"), "postgres-template");
  if (existsSync(template)) {
    await run("cp", ["-Rp", `${template}/.`, folder]);
    return giveToServer(folder);
  }
  writeFileSync(join(folder, "password"), randomBytes(16).toString("hex"));
  await giveToServer(folder);
  const flags = ["-U", "tandem", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync"];
  const initdb = join(dirname(realpathSync(postgres)), "initdb");
  await run(initdb, [...flags, "--pwfile", join(folder, "password"), join(folder, "data")], account);
  await run("cp", ["-Rp", folder, template]);
}

function untilReady(server: ChildProcess): Promise<void> {
  let log = "";
  return new Promise((resolve, reject) => {
    server.once("error", reject).once("close", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    server.stderr?.on("data", (text) => {
      log = (log + text).slice(-4_000);
      if (log.includes("ready to accept connections")) resolve();
    });
  });
}

/** A real server on a loopback port. The caller closes it. */
export async function startPostgres(context: Pick<TestContext, "skip">): Promise<Postgres> {
  const postgres = await requireProgram(context, program);
  // Not under the run's scratch folder, which only its owner may enter.
  const folder = mkdtempSync(join(tmpdir(), "tandem-postgres-"));
  await createCluster(postgres, folder);
  const port = await closedPort();
  const origin = `postgres://tandem:${readFileSync(join(folder, "password"), "utf8")}@127.0.0.1:${port}`;
  const settings = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", "fsync=off"];
  let server: ChildProcess | undefined;
  let databases = 0;
  const quit = (): unknown => server?.kill("SIGQUIT");
  process.once("exit", quit);

  function start(): Promise<void> {
    const flags = ["-D", join(folder, "data"), ...settings.flatMap((setting) => ["-c", setting])];
    server = spawn(postgres, flags, { ...account, stdio: ["ignore", "ignore", "pipe"] });
    return untilReady(server);
  }

  async function stop(): Promise<void> {
    if (server && quit()) await once(server, "close");
    server = undefined;
  }

  async function createDatabase(options = ""): Promise<string> {
    const name = `test_${++databases}`;
    const client = new pg.Client(`${origin}/postgres`);
    await client.connect();
    await client.query(`create database ${name} ${options}`).finally(() => client.end());
    return `${origin}/${name}`;
  }

  async function close(): Promise<void> {
    await stop();
    process.off("exit", quit);
    rmSync(folder, { recursive: true, force: true });
  }
  await start();
  return { createDatabase, stop, start, close };
}
