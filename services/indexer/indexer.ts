import { localCaller } from "#proto/caller";
import type { Indexes } from "#proto/repositories";
import { addFolders, type Listing, openCatalog, resolveFolder } from "./catalog.ts";
import { createWorker } from "./process/worker.ts";
import { createIndex } from "./search/index.ts";
import { type Tracking, track } from "./tracking.ts";

export type IndexerOptions = {
  dataDir: string;
  directories: string[];
  /** Patterns as in a .gitignore at the root of every repository. */
  exclude: string[];
  /** Follows changes to the repositories, and to what is registered. */
  watch: boolean;
};

export type Indexer = Indexes & {
  /** Resolves when no run is queued or under way. */
  settled(): Promise<void>;
  close(): Promise<void>;
};

const catalogIntervalMs = 1_000;

/** Serves `directories` and the registered repositories to the default tenant, and indexes them meanwhile. */
export async function startIndexer(
  { dataDir, directories, exclude, watch }: IndexerOptions,
  say: (line: string) => void,
  signal: AbortSignal,
): Promise<Indexer> {
  signal.throwIfAborted();
  const folders = directories.map((directory) => ({ root: resolveFolder(directory) }));
  const catalog = openCatalog(dataDir, localCaller.tenant);
  const worker = createWorker();
  const tracked = new Map<string, Tracking>();
  const queue = new Set<Tracking>();
  const said = new Set<string>();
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
    const wanted = new Map(readListings().map((listing) => [JSON.stringify(listing), listing]));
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
    signal.removeEventListener("abort", close);
    for (const [key, tracking] of tracked) forget(key, tracking);
    await Promise.all([worker.close(), draining]);
  }

  reconcile();
  const timer = watch ? setInterval(recheck, catalogIntervalMs).unref() : undefined;
  signal.addEventListener("abort", close);
  const index = createIndex(() => [...tracked.values()].map((tracking) => tracking.served()));
  const nothing = createIndex(() => []);
  return {
    of: (tenant) => (tenant === localCaller.tenant ? index : nothing),
    async settled() {
      while (draining) await draining;
    },
    close,
  };
}
