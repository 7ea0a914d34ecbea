import { bytesOnDisk } from "../job/quota.ts";
import { openSnapshot, type Snapshot } from "../store/snapshot.ts";

/** SQLite caches up to 2 MB of a segment. The least that one counts for bounds the open files too. */
const [minCostBytes, maxCostBytes] = [2 ** 19, 2 ** 21];

export type OpenSnapshots = {
  /** Good until the caller next waits. */
  get(storeDir: string): Snapshot | undefined;
  close(storeDir: string): void;
};

/** Keeps the snapshots open that were used last, within a budget of memory. */
export function createOpenSnapshots(budgetBytes: number): OpenSnapshots {
  const opened = new Map<string, { snapshot: Snapshot; costBytes: number }>();
  let usedBytes = 0;

  function close(storeDir: string): void {
    const entry = opened.get(storeDir);
    opened.delete(storeDir);
    usedBytes -= entry?.costBytes ?? 0;
    entry?.snapshot.close();
  }

  function trim(): void {
    for (const storeDir of opened.keys()) {
      if (usedBytes <= budgetBytes) return;
      close(storeDir);
    }
  }

  function open(storeDir: string) {
    const snapshot = openSnapshot(storeDir);
    if (!snapshot) return undefined;
    const costBytes = snapshot.manifest.segments
      .map((segment) => Math.min(Math.max(bytesOnDisk(storeDir, [segment]), minCostBytes), maxCostBytes))
      .reduce((total, bytes) => total + bytes, 0);
    usedBytes += costBytes;
    // Not at once, since the query under way may need more snapshots than the budget holds.
    if (usedBytes > budgetBytes) queueMicrotask(trim);
    return { snapshot, costBytes };
  }

  return {
    get(storeDir) {
      const entry = opened.get(storeDir) ?? open(storeDir);
      opened.delete(storeDir);
      if (entry) opened.set(storeDir, entry);
      return entry?.snapshot;
    },
    close,
  };
}
