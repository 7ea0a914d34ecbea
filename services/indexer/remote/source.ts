import { execFile } from "node:child_process";
import { TandemError } from "#proto/errors";
import type { IndexJob } from "#proto/indexing";
import type { Checkout } from "../sources/checkout.ts";
import { listCheckoutCommit } from "../sources/commit.ts";
import type { Source } from "../sources/source.ts";
import { sealedEnvironment } from "./environment.ts";
import { type FetchLimits, fetchedRef, openRemote } from "./fetch.ts";
import { refOf } from "./reach/location.ts";
import type { Origin } from "./reach/origin.ts";

export type RemoteSource = Pick<IndexJob, "url" | "branch" | "credentials"> &
  FetchLimits & { origin: Origin; workDir: string };

const noBranch = (branch: string | undefined): TandemError =>
  new TandemError(
    "not-found",
    branch
      ? `The repository has no branch "${branch}".`
      : "The repository is empty, or has no default branch.",
  );

async function list(
  checkout: Checkout,
  ref: string,
  remote: RemoteSource,
  exclude: string[],
): Promise<Source> {
  const env = sealedEnvironment(remote.workDir, "none");
  try {
    return await listCheckoutCommit(checkout, ref, exclude, env);
  } catch (cause) {
    // The messages name the server's folders.
    if (cause instanceof TandemError && cause.code === "not-found") throw noBranch(remote.branch);
    if (cause instanceof TandemError && cause.code === "body-too-large") throw cause;
    throw new TandemError("file-unreadable", "The repository is damaged, or too large to list.", { cause });
  }
}

/**
 * The files of a URL's branch, or undefined when it still stands at `knownCommit`. Nothing is ever checked out. A
 * file:// repository is read in place, since a fetch would run git's server side under that repository's config.
 */
export async function listRemote(
  remote: RemoteSource,
  exclude: string[],
  knownCommit: string | undefined,
): Promise<Source | undefined> {
  const { origin, branch, workDir } = remote;
  if ("checkout" in origin) return list(origin.checkout, refOf(branch), remote, exclude);
  const { gitDir, findCommit, fetch } = openRemote({ ...remote, addresses: origin.addresses }, workDir);
  const commit = await findCommit();
  if (!commit) throw noBranch(branch);
  if (commit === knownCommit) return undefined;
  await fetch(commit);
  return list({ top: gitDir, gitDir, commonDir: gitDir, prefix: "" }, fetchedRef, remote, exclude);
}

/** Where the branch stands, if it can be told. It never blocks, so a server's own process may ask. */
export function findRemoteCommit(remote: RemoteSource, signal: AbortSignal): Promise<string | undefined> {
  const { origin, branch, workDir } = remote;
  if ("addresses" in origin) return openRemote({ ...remote, ...origin }, workDir).findCommit(signal);
  const args = [`--git-dir=${origin.checkout.gitDir}`, "rev-parse", "--verify", "--quiet", refOf(branch)];
  const options = { cwd: workDir, env: sealedEnvironment(workDir, "none"), signal };
  return new Promise((resolve) => {
    execFile("git", args, options, (error, out) => resolve(error ? undefined : out.trim()));
  });
}
