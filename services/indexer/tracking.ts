import type { IndexStatus } from "#proto/indexing";
import type { Repository } from "#proto/repositories";
import type { Listing } from "./catalog.ts";
import { excludesSame } from "./job/exclusions.ts";
import type { Job, Progress } from "./job/messages.ts";
import type { Worker } from "./process/worker.ts";
import type { Served } from "./search/index.ts";
import { describeFolder, describeProgress, describeRepository, describeSnapshot } from "./status.ts";
import { openSnapshot, type Snapshot } from "./store/snapshot.ts";
import { createWatcher } from "./watcher.ts";

const progressIntervalMs = 5_000;

/** One repository that is being served. */
export type Tracking = {
  listing: Listing;
  storeDir: string;
  served(): Served;
  status(): IndexStatus;
  /** Never rejects: a failure becomes the repository's state, and the previous snapshot goes on serving. */
  update(worker: Worker): Promise<void>;
  close(): void;
};

type Options = { say(line: string): void; onChange: (() => void) | undefined };

export function track(listing: Listing, job: Job, { say, onChange }: Options): Tracking {
  const { name } = listing;
  const stop = new AbortController();
  const onLimit = (cause: string) =>
    say(`${name} is checked for changes every few seconds, because ${cause}`);
  const watcher = onChange && createWatcher({ onChange, onLimit });
  let snapshot: Snapshot | undefined;
  let run: Pick<Repository, "state" | "problem"> = { state: "queued" };

  /** A snapshot made by a process with other exclusions may hold what this one must not serve. */
  function load(): void {
    const next = openSnapshot(job.storeDir);
    const isFit = next && excludesSame(next.manifest, job);
    (isFit ? snapshot : next)?.close();
    if (isFit) snapshot = next;
  }

  async function update(worker: Worker): Promise<void> {
    const [before, unreadable] = [run, snapshot?.manifest.unreadable ?? 0];
    const startedAtMs = performance.now();
    let saidAtMs = startedAtMs - progressIntervalMs + 1_000;
    let isAnnounced = before.state !== "ready";
    if (before.state === "queued") run = { state: "indexing" };
    function onProgress(progress: Progress): void {
      run = { state: "indexing" };
      const isFinishing = progress.phase === "reading" && progress.doneFiles === progress.totalFiles;
      if (isFinishing || performance.now() - saidAtMs < progressIntervalMs) return;
      [saidAtMs, isAnnounced] = [performance.now(), true];
      say(describeProgress(name, progress));
    }
    try {
      const { manifest, territory, readFiles, cpuMs } = await worker.run(job, onProgress, stop.signal);
      if (JSON.stringify(manifest) !== JSON.stringify(snapshot?.manifest)) load();
      if (!snapshot) throw new Error("Its snapshot was replaced or deleted by another process.");
      run = { state: "ready" };
      if (isAnnounced || manifest.unreadable > unreadable) say(describeSnapshot(name, manifest));
      watcher?.follow(territory, readFiles > 0 ? 0 : cpuMs);
    } catch (error) {
      if (stop.signal.aborted) return;
      run = { state: "failed", problem: (error as Error).message };
      if (run.problem !== before.problem) say(`indexing ${name} failed: ${run.problem}`);
      // A run that fails late, as on a full disk, is not tried again at once.
      watcher?.follow(undefined, performance.now() - startedAtMs);
    }
  }

  load();
  return {
    listing,
    storeDir: job.storeDir,
    served: () => ({ repository: describeRepository(listing, snapshot?.manifest, run), snapshot }),
    status: () => describeFolder(job.storeDir, name, snapshot?.manifest, run),
    update,
    close() {
      stop.abort();
      watcher?.close();
      snapshot?.close();
      snapshot = undefined;
    },
  };
}
