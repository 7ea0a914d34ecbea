import { localCaller } from "#proto/caller";
import type { Exclusions } from "#proto/indexing";
import { addFolders, type Listing, openCatalog, resolveFolder } from "./catalog.ts";
import { createWorker } from "./process/worker.ts";
import { type Tracking, track } from "./tracking.ts";

export type FolderOptions = {
  dataDir: string;
  directories: string[];
  /** Patterns as in a .gitignore at the root of every repository. */
  exclude: string[];
  /** Follows changes to the repositories, and to what is registered. */
  watch: boolean;
};

const catalogIntervalMs = 1_000;

/** Serves `directories` and the registered repositories to the default tenant, and indexes them meanwhile. */
export function startFolders(
  { dataDir, directories, exclude, watch }: FolderOptions,
  say: (line: string) => void,
) {
  const folders = directories.map((directory) => ({ root: resolveFolder(directory) }));
  const catalog = openCatalog(dataDir, localCaller.tenant);
  const worker = createWorker();
  const tracked = new Map<string, Tracking>();
  const queue = new Set<Tracking>();
  const said = new Set<string>();
  let isClosed = false;
  let draining: Promise<void> | undefined;

  async function drain(): Promise<void> {
    // A set's iterator also meets what is added meanwhile.
    for (const tracking of queue) {
      queue.delete(tracking);
      await tracking.update(worker);
    }
    if (!watch) void worker.close();
    draining = undefined;
  }

  function enqueue(tracking: Tracking): void {
    queue.add(tracking);
    draining ??= Promise.resolve().then(drain);
  }

  function forget(key: string, tracking: Tracking): void {
    tracked.delete(key);
    queue.delete(tracking);
    tracking.close();
  }

  function readListings(): Listing[] {
    const { registered, problems } = catalog.read();
    for (const problem of problems) if (!said.has(problem)) say(`warning: ${problem}`);
    for (const problem of problems) said.add(problem);
    return addFolders(registered, folders);
  }

  function reconcile(): void {
    const keyOf = (listing: Listing): string => JSON.stringify([listing, catalog.jobFor(listing, exclude)]);
    const wanted = new Map(readListings().map((listing) => [keyOf(listing), listing]));
    for (const [key, tracking] of tracked) {
      if (wanted.has(key)) continue;
      forget(key, tracking);
      // A run of this process may have written the store again after `tandem repos remove` deleted it.
      const isShared = [...wanted.values()].some(
        (other) => catalog.storeOf(other) === catalog.storeOf(tracking.listing),
      );
      if (!isShared) catalog.deleteStore(tracking.listing).catch((error) => say(`warning: ${error.message}`));
    }
    for (const [key, listing] of wanted) {
      if (tracked.has(key)) continue;
      const onChange = watch ? () => enqueue(tracking) : undefined;
      const tracking: Tracking = track(listing, catalog.jobFor(listing, exclude), { say, onChange });
      tracked.set(key, tracking);
      enqueue(tracking);
    }
  }

  function recheck(): void {
    try {
      reconcile();
    } catch {
      // The data folder cannot be listed just now, and what is open goes on serving.
    }
  }

  async function close(): Promise<void> {
    clearInterval(timer);
    isClosed = true;
    for (const [key, tracking] of tracked) forget(key, tracking);
    await Promise.all([worker.close(), draining]);
  }

  reconcile();
  const timer = watch ? setInterval(recheck, catalogIntervalMs).unref() : undefined;
  return {
    tracked: (): Tracking[] => [...tracked.values()],
    exclude(exclusions: Exclusions): void {
      catalog.keepPolicy(exclusions);
      if (!isClosed) reconcile();
    },
    async settled(): Promise<void> {
      while (draining) await draining;
    },
    close,
  };
}
