import { mkdir, mkdtemp } from "node:fs/promises";
import { basename, join } from "node:path";
import { TandemError } from "#proto/errors";
import type { IndexJob } from "#proto/indexing";
import type { Excluded } from "../job/exclusions.ts";
import type { Quota } from "../job/quota.ts";
import { createWorker, type Worker } from "../process/worker.ts";
import type { FetchLimits } from "../remote/fetch.ts";
import type { Resolver } from "../remote/reach/host.ts";
import { findOrigin } from "../remote/reach/origin.ts";
import { deleteFolder, foldersIn } from "./places.ts";
import type { Shelved } from "./shelf.ts";

export type RunLimits = FetchLimits & { runMs: number };
type Options = RunLimits & { indexesDir: string; resolve: Resolver };
type Task = Excluded & { job: IndexJob; shelved: Shelved; quota: Quota | undefined; rebuild: boolean };

/** A clone holds what the index leaves out, secrets too, so none outlasts its run. */
async function deleteClones(sourceDir: string): Promise<void> {
  for (const folder of await foldersIn(sourceDir))
    if (basename(folder).startsWith("fetch-")) await deleteFolder(folder);
}

/** Fetches and indexes in child processes, of which there are as many as runs at once. */
export function createRunner({ runMs, stallSeconds, maxFetchBytes, ...machine }: Options) {
  const idle: Worker[] = [];

  async function run(
    { job, shelved, ...task }: Task,
    onReading: () => void,
    signal: AbortSignal,
  ): Promise<void> {
    const { url, branch, credentials } = job;
    // A server that was killed may have left one.
    await deleteClones(shelved.dir);
    const origin = await findOrigin(job, machine);
    await mkdir(shelved.dir, { recursive: true, mode: 0o700 });
    const workDir = await mkdtemp(join(shelved.dir, "fetch-"));
    const remote = { url, branch, credentials, origin, workDir, stallSeconds, maxFetchBytes };
    const worker = idle.pop() ?? createWorker({ hasOwnGroup: true });
    const stop = new AbortController();
    const abort = (): void => stop.abort(signal.reason);
    const late = new TandemError("request-timeout", `The run was ended after ${runMs / 1000} s.`);
    const timer = setTimeout(() => stop.abort(late), runMs);
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      const places = { storeDir: shelved.storeDir, indexesDir: machine.indexesDir, root: url };
      await worker.run({ ...task, ...places, remote }, onReading, stop.signal);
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
