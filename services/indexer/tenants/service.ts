import { rmSync } from "node:fs";
import type { Indexing, IndexJob, IndexOutcome } from "#proto/indexing";
import type { IndexProgress } from "#proto/repositories";
import { type Excluded, isAsStrict } from "../job/exclusions.ts";
import { type Resolver, systemResolver } from "../remote/reach/host.ts";
import { checkLocation } from "../remote/reach/origin.ts";
import type { Served } from "../search/index.ts";
import { readManifest } from "../store/manifest.ts";
import { createOpenSnapshots } from "./open-snapshots.ts";
import { indexesDirOf } from "./places.ts";
import { createQueue } from "./queue.ts";
import { createRemoval } from "./removal.ts";
import { createRunner, problemOf, type RunLimits } from "./runner.ts";
import { openShelf, type Shelved, statusOf } from "./shelf.ts";

export type SourceOptions = Partial<RunLimits & { lanes: number; openBytes: number; resolve: Resolver }>;

export const sourceDefaults: Required<SourceOptions> = {
  lanes: 4,
  openBytes: 2 ** 28,
  runMs: 1_800_000,
  stallSeconds: 30,
  maxFetchBytes: 2 ** 30,
  authorities: "",
  resolve: systemResolver,
};

/** Indexes and serves the repositories that tenants name by URL. */
export function startSources(dataDir: string, exclude: string[], options: SourceOptions = {}) {
  const { lanes, openBytes, ...machine } = {
    ...sourceDefaults,
    ...options,
    indexesDir: indexesDirOf(dataDir),
  };
  const shelf = openShelf(dataDir, exclude);
  const snapshots = createOpenSnapshots(openBytes);
  const runner = createRunner(machine);
  const queue = createQueue(run, lanes);
  let isClosed = false;

  // The server's come last, so that a tenant's negations cannot undo them.
  const excludedBy = (job: IndexJob): Excluded => ({
    exclude: [...job.excludedPaths, ...exclude],
    excludeLanguages: job.excludedLanguages,
  });

  /** Whether or not the next fetch succeeds, text that is now excluded neither serves nor stays. */
  function withdrawIfLax(shelved: Shelved, job: IndexJob): void {
    const manifest = readManifest(shelved.storeDir);
    if (!manifest || isAsStrict(manifest, excludedBy(job))) return;
    shelved.summary = undefined;
    snapshots.close(shelved.storeDir);
    rmSync(shelved.storeDir, { recursive: true, force: true, maxRetries: 3 });
  }

  async function run(job: IndexJob, signal: AbortSignal): Promise<IndexOutcome> {
    const shelved = shelf.add(job);
    const onReading = (progress?: IndexProgress): void =>
      void Object.assign(shelved, { run: { state: "indexing", ...(progress && { progress }) } });
    const others = [...shelf.of(job.tenant).values()].filter((other) => other !== shelved);
    const usedBytes = others.reduce((total, { summary }) => total + (summary?.indexBytes ?? 0), 0);
    const { indexMb } = job;
    const quota = indexMb === null ? undefined : { indexMb, freeBytes: indexMb * 2 ** 20 - usedBytes };
    if (job.isUrgent || !shelved.summary) onReading();
    try {
      withdrawIfLax(shelved, job);
      shelf.label(shelved);
      await runner.run(
        { job, shelved, quota, rebuild: !shelved.summary, ...excludedBy(job) },
        onReading,
        signal,
      );
      signal.throwIfAborted();
      snapshots.close(shelved.storeDir);
      Object.assign(shelved, { summary: shelf.summarise(shelved.storeDir), run: { state: "ready" } });
      return { kind: "ready" };
    } catch (error) {
      shelved.run = { state: "queued" };
      if (signal.aborted) return { kind: "dropped" };
      const problem = problemOf(error);
      shelved.run = { state: "failed", problem };
      return { kind: "failed", problem };
    }
  }

  async function release(shelved: Shelved): Promise<void> {
    shelved.summary = undefined;
    snapshots.close(shelved.storeDir);
    await queue.drop(shelved);
  }

  const indexing: Omit<Indexing, "excludeFromFolders"> = {
    ...createRemoval(dataDir, shelf, release),
    check: (request) => checkLocation(request, machine),
    status: async ({ tenant }) => [...shelf.of(tenant).values()].map(statusOf),
    async index(job) {
      if (isClosed) return { kind: "dropped" };
      queue.interrupt(job, (earlier) => !isAsStrict(excludedBy(earlier), excludedBy(job)));
      withdrawIfLax(shelf.add(job), job);
      return queue.add(job);
    },
  };

  function serve(shelved: Shelved): Served {
    const { source: _source, indexBytes: _bytes, ...status } = statusOf(shelved);
    return {
      repository: { ...status, remotes: [shelved.url] },
      get snapshot() {
        return shelved.summary && snapshots.get(shelved.storeDir);
      },
    };
  }

  return {
    indexing,
    served: (tenant: string): Served[] => [...shelf.of(tenant).values()].map(serve),
    settled: queue.settled,
    async close(): Promise<void> {
      isClosed = true;
      await Promise.all(shelf.loaded().map(release));
      await runner.close();
    },
  };
}
