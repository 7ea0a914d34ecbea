import { execFile } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { TestContext } from "vitest";

const run = promisify(execFile);
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tandem");

/** Long enough for a first run to download a program. */
export const installTimeoutMs = 900_000;

export type Program = {
  /** The executable, which must answer `--version`. */
  name: string;
  /** What to ask conda-forge for, such as `nvim>=0.11`. Absent when it has no such package. */
  condaSpec?: string | undefined;
  /** Tried last, and only as root. */
  debianPackage?: string;
  /** Where it may be besides the PATH. */
  folders?: () => string[];
  /** Whether this copy will do, given what `--version` printed. */
  accepts?: (version: string, path: string) => boolean | Promise<boolean>;
};

type Search = { path: string } | { problems: string[] };
type Installer = { command: string; steps: string[][] };
const searches = new Map<string, Promise<Search>>();

const environmentOf = ({ name, condaSpec = name }: Program): string =>
  join(cache, `test-${condaSpec.replace(/[^\w.-].*/, "")}`);

async function find(program: Program): Promise<string | undefined> {
  const { name, folders, accepts = () => true } = program;
  const onPath = (process.env.PATH ?? "").split(delimiter);
  for (const folder of [...onPath, ...(folders?.() ?? []), join(environmentOf(program), "bin")]) {
    const path = join(folder, name);
    if (!existsSync(path)) continue;
    const printed = await run(path, ["--version"]).catch(() => undefined);
    if (printed && (await accepts(printed.stdout + printed.stderr, path))) return path;
  }
  return undefined;
}

function installersOf(program: Program): Installer[] {
  const { condaSpec, debianPackage } = program;
  const installers: Installer[] = [];
  if (condaSpec) {
    const create = [
      "create",
      "-y",
      "-q",
      "-p",
      environmentOf(program),
      "--override-channels",
      "-c",
      "conda-forge",
    ];
    for (const command of ["micromamba", "mamba", "conda"])
      installers.push({ command, steps: [[...create, condaSpec]] });
  }
  if (debianPackage && process.getuid?.() === 0) {
    const install = ["install", "-y", "-q", "--no-install-recommends", debianPackage];
    installers.push({ command: "apt-get", steps: [["update", "-q"], install] });
  }
  return installers;
}

async function findOrInstall(program: Program): Promise<Search> {
  const present = await find(program);
  if (present) return { path: present };
  mkdirSync(cache, { recursive: true });
  const problems: string[] = [];
  const options = { maxBuffer: 2 ** 26, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  for (const { command, steps } of installersOf(program)) {
    try {
      for (const step of steps) await run(command, step, options);
      const path = await find(program);
      if (path) return { path };
      problems.push(`the one from ${command} does not run, or will not do`);
    } catch (error) {
      const { code, stderr } = error as { code?: unknown; stderr?: string };
      problems.push(code === "ENOENT" ? `no ${command}` : `${command}: ${stderr?.trim().slice(-300)}`);
    }
  }
  return { problems };
}

/** Its path: from the PATH, or else installed. Without it the test skips, but in CI it fails. */
export async function requireProgram(context: Pick<TestContext, "skip">, program: Program): Promise<string> {
  const key = `${program.name} ${program.condaSpec}`;
  const search = searches.get(key) ?? findOrInstall(program);
  searches.set(key, search);
  const found = await search;
  if ("path" in found) return found.path;
  const reason = `${program.name} is not on the PATH and could not be installed (${found.problems.join("; ")})`;
  if (process.env.CI) throw new Error(reason);
  return context.skip(reason);
}
