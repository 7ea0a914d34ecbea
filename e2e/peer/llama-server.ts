import { execFile } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { TestContext } from "vitest";

const run = promisify(execFile);
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tandem");
const environment = join(cache, "test-llama.cpp");
const installed = join(environment, "bin", "llama-server");

/** Long enough for a first run to download llama.cpp. */
export const installTimeoutMs = 900_000;

type Search = { path: string } | { problems: string[] };
let search: Promise<Search> | undefined;

function runs(file: string): Promise<boolean> {
  return run(file, ["--version"]).then(
    () => true,
    () => false,
  );
}

async function findOrInstall(): Promise<Search> {
  for (const path of ["llama-server", installed]) if (await runs(path)) return { path };
  await mkdir(cache, { recursive: true });
  const problems: string[] = [];
  // Left to itself the solver may take a GPU build, which is gigabytes.
  const create = ["create", "-y", "-q", "-p", environment, "--override-channels", "-c", "conda-forge"];
  for (const installer of ["micromamba", "mamba", "conda"]) {
    try {
      await run(installer, [...create, "llama.cpp=*=cpu*"], { maxBuffer: 2 ** 26 });
      if (await runs(installed)) return { path: installed };
      problems.push(`the one from ${installer} does not run`);
    } catch (error) {
      const { code, stderr } = error as { code?: unknown; stderr?: string };
      problems.push(code === "ENOENT" ? `no ${installer}` : `${installer}: ${stderr?.trim().slice(-300)}`);
    }
  }
  return { problems };
}

/** From the PATH, or else from conda-forge. Without it the test skips, but in CI it fails. */
export async function requireLlamaServer(context: Pick<TestContext, "skip">): Promise<string> {
  search ??= findOrInstall();
  const found = await search;
  if ("path" in found) return found.path;
  const reason = `llama-server is not on the PATH and could not be installed (${found.problems.join("; ")})`;
  if (process.env.CI) throw new Error(reason);
  return context.skip(reason);
}
