import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { TandemError } from "#proto/errors";
import type { Checkout } from "./checkout.ts";

export type Git = {
  /** Standard output, or a TandemError with git's own complaint. */
  run(args: string[]): Buffer;
  /** One at a time. */
  readBlob(id: string): Promise<Buffer>;
  close(): void;
};

function readConfig(
  args: string[],
  pattern: string,
  env?: NodeJS.ProcessEnv,
): [key: string, value: string][] {
  const { stdout } = spawnSync("git", [...args, "-z", "--get-regexp", pattern], {
    encoding: "utf8",
    timeout: 10_000,
    env,
  });
  const entries = (stdout ?? "").split("\0").filter(Boolean);
  return entries.map((entry) => entry.split("\n", 2) as [string, string]);
}

/** Without user names, passwords and queries, where tokens are put. None where git is not installed. */
export function readRemotes({ commonDir }: Checkout): string[] {
  const remotes = readConfig(["config", "--file", join(commonDir, "config")], "^remote\\..*\\.url$");
  return [...new Set(remotes.map(([, url = ""]) => url.replace(/(?<=:\/\/).*@|[?#].*/g, "")))];
}

async function* readBlobs(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  let held: Buffer = Buffer.alloc(0);
  for await (const piece of output) {
    held = Buffer.concat([held, piece]);
    const start = held.indexOf("\n") + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(held.toString("latin1", 0, start))?.[1];
    const end = start + Number(size);
    if (start === 0 || held.length <= end) continue;
    yield size === undefined ? undefined : held.subarray(start, end);
    held = Buffer.alloc(0);
  }
}

/**
 * Only commands that read objects are run, and they call no hook, filter or monitor. But in a partial clone they
 * fetch what is missing, through programs that the repository's config names, so every transport is forbidden.
 */
export function openGit({ gitDir }: Checkout, env?: NodeJS.ProcessEnv): Git {
  const place = [`--git-dir=${gitDir}`, "--no-replace-objects"];
  const allowed = readConfig([...place, "config"], "^protocol\\..*\\.allow$", env).map(([key]) => key);
  if (allowed.some((key) => key.includes("=")))
    throw new TandemError(
      "file-unreadable",
      `The config in ${gitDir} names a protocol that cannot be turned off.`,
    );
  const settings = [...["protocol.allow", ...allowed].map((key) => `${key}=never`), "core.fsmonitor=false"];
  const options = [...place, ...settings.flatMap((setting) => ["-c", setting])];

  function startReader() {
    const child = spawn("git", [...options, "cat-file", "--batch"], {
      stdio: ["pipe", "pipe", "ignore"],
      env,
    });
    // Either fault shows as the end of the output.
    child.on("error", () => {}).stdin.on("error", () => {});
    return { child, blobs: readBlobs(child.stdout) };
  }
  let reader: ReturnType<typeof startReader> | undefined;

  return {
    run(args) {
      const { error, status, stdout, stderr } = spawnSync("git", [...options, ...args], {
        maxBuffer: 2 ** 28,
        env,
      });
      if (error)
        throw new TandemError(
          "file-unreadable",
          `Indexing a commit needs git, which did not run: ${error.message}.`,
        );
      if (status === 0) return stdout;
      const complaint = stderr.toString().trim().split("\n").at(-1);
      throw new TandemError("file-unreadable", `git cannot read ${gitDir}: ${complaint}`);
    },
    async readBlob(id) {
      reader ??= startReader();
      reader.child.stdin.write(`${id}\n`);
      const { value, done } = await reader.blobs.next();
      if (done) reader = undefined;
      if (!value) throw new Error("its object is missing or damaged");
      return value;
    },
    close: () => void reader?.child.kill(),
  };
}
