import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";

const pollMs = 100;

/**
 * Runs `work` while nobody else does for this store. The lock is the kernel's, on an empty database: it ends with
 * its holder, however that dies, and a holder that is starved of CPU never loses it.
 */
export async function withStoreLock<T>(
  storeDir: string,
  work: () => Promise<T>,
  onWait?: () => void,
): Promise<T> {
  mkdirSync(dirname(storeDir), { recursive: true, mode: 0o700 });
  const database = new Database(`${storeDir}.lock`);
  function tryToLock(): boolean {
    try {
      database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
      return true;
    } catch (error) {
      if ((error as { code?: string }).code === "SQLITE_BUSY") return false;
      throw error;
    }
  }
  try {
    while (!tryToLock()) {
      onWait?.();
      await sleep(pollMs);
    }
    return await work();
  } finally {
    if (database.inTransaction) database.exec("ROLLBACK");
    database.close();
  }
}
