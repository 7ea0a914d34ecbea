import { mkdir, mkdtemp } from "node:fs/promises";
import { basename, join } from "node:path";
import { TandemError } from "#proto/errors";
import type { IndexJob } from "#proto/indexing";
import type { IndexProgress } from "#proto/repositories";
import type { Excluded } from "../job/exclusions.ts";
import type { Progress } from "../job/messages.ts";
import type { Quota } from "../job/quota.ts";
import { createWorker, type Worker } from "../process/worker.ts";
import type { FetchLimits } from "../remote/fetch.ts";
import type { Resolver } from "../remote/reach/host.ts";
import { findOrigin } from "../remote/reach/origin.ts";
import { findRemoteCommit } from "../remote/source.ts";
import { deleteFolder, foldersIn } from "./places.ts";
import type { Shelved } from "./shelf.ts";

export type RunLimits = FetchLimits & { runMs: number };
type Options = RunLimits & { indexesDir: string; resolve: Resolver };
type Task = Excluded & {
  job: IndexJob;
  shelved: Pick<Shelved, "dir" | "storeDir">;
  quota: Quota | undefined;
  rebuild: boolean;
  /** Told where the branch stands before anything is fetched. False ends the run there. */
  prepare?(commit: string | undefined): Promise<boolean>;
};

/** A tenant reads it, and the system's messages name the server's folders. */
export function problemOf(error: unknown): string {
  const { code = "an unknown fault" } = error as NodeJS.ErrnoException;
  return error instanceof TandemError ? error.message : `The index cannot be written (${code}).`;
}

/** A clone holds what the index leaves out, secrets too, so none outlasts its run. */
async function deleteClones(sourceDir: string): Promise<void> {
  for (const folder of await foldersIn(sourceDir))
    if (basename(folder).startsWith("fetch-")) await deleteFolder(folder);
}

/** Fetches and indexes in child processes, of which there are as many as runs at once. */
export function createRunner({ runMs, stallSeconds, maxFetchBytes, authorities, ...machine }: Options) {
  const idle: Worker[] = [];

  async function run(
    { job, shelved, prepare, ...task }: Task,
    onReading: (progress: IndexProgress) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const { url, branch, credentials } = job;
    // A server that was killed may have left one.
    await deleteClones(shelved.dir);
    const origin = await findOrigin(job, machine);
    await mkdir(shelved.dir, { recursive: true, mode: 0o700 });
    const workDir = await mkdtemp(join(shelved.dir, "fetch-"));
    const remote = { url, branch, credentials, origin, workDir, stallSeconds, maxFetchBytes, authorities };
    const worker = idle.pop() ?? createWorker({ hasOwnGroup: true });
    const stop = new AbortController();
    const abort = (): void => stop.abort(signal.reason);
    const late = new TandemError("request-timeout", `The run was ended after ${runMs / 1000} s.`);
    const timer = setTimeout(() => stop.abort(late), runMs);
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      if (prepare && !(await prepare(await findRemoteCommit(remote, stop.signal)))) return;
      const onProgress = (progress: Progress): void => {
        if (progress.phase === "reading")
          onReading({ doneFiles: progress.doneFiles, totalFiles: progress.totalFiles });
      };
      const places = { storeDir: shelved.storeDir, indexesDir: machine.indexesDir, root: url };
      await worker.run({ ...task, ...places, remote }, onProgress, stop.signal);
    } catch (error) {
      // Git's helpers may be running still.
      await worker.close();
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      idle.push(worker);
      await deleteClones(shelved.dir);
    }
  }

  return {
    run,
    close: async (): Promise<void> => void (await Promise.all(idle.map(({ close }) => close()))),
  };
}
