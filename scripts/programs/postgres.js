import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { createDaemon } from "./daemon.js";

const run = promisify(execFile);

/** PostgreSQL refuses to run as root, so it then runs as nobody, who must be able to reach its folder. */
const nobody = 65_534;
const account = { cwd: tmpdir(), ...(process.getuid?.() === 0 && { uid: nobody, gid: nobody }) };
const debianRoot = "/usr/lib/postgresql";

/** @type {import("./find.js").Program} */
export const postgresProgram = {
  name: "postgres",
  condaSpec: "postgresql",
  debianPackage: "postgresql",
  folders: () =>
    (existsSync(debianRoot) ? readdirSync(debianRoot) : []).map((v) => join(debianRoot, v, "bin")),
  accepts: (_, path) => run(path, ["--version"], account).then(Boolean, () => false),
};

/**
 * Makes the data files and a password in `folder`, unless it has them.
 * @param {string} path The executable.
 * @param {string} folder
 */
export async function preparePostgres(path, folder) {
  const isNew = !existsSync(join(folder, "data"));
  mkdirSync(folder, { recursive: true });
  if (isNew) writeFileSync(join(folder, "password"), randomBytes(16).toString("hex"), { mode: 0o600 });
  if (account.uid) await run("chown", ["-R", `${nobody}:${nobody}`, folder]);
  if (!isNew) return;
  const flags = ["-U", "tandem", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync"];
  const initdb = join(dirname(realpathSync(path)), "initdb");
  await run(initdb, [...flags, "--pwfile", join(folder, "password"), join(folder, "data")], account);
}

/**
 * A server on a loopback port, not started yet. `origin` with `/postgres` after it is a database's URL.
 * `stop` ends every connection as a crash would, unless it is given SIGINT.
 * @param {string} path The executable.
 * @param {{folder: string, port: number, settings?: string[]}} options `folder` has been prepared.
 */
export function createPostgres(path, { folder, port, settings = [] }) {
  const all = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", ...settings];
  const flags = ["-D", join(folder, "data"), ...all.flatMap((setting) => ["-c", setting])];
  const ready = "ready to accept connections";
  const daemon = createDaemon({ name: "PostgreSQL", path, flags, ready, stopSignal: "SIGQUIT" }, account);
  const password = readFileSync(join(folder, "password"), "utf8");
  return { ...daemon, origin: `postgres://tandem:${password}@127.0.0.1:${port}` };
}
