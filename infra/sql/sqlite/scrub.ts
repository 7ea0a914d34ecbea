import { setTimeout as sleep } from "node:timers/promises";
import { busyTimeoutMs } from "./messages.ts";
import type { Thread } from "./thread.ts";
import type { ThreadPool } from "./thread-pool.ts";

const promptTries = 10;

/** Waits only briefly for readers, because writes wait meanwhile. */
async function truncateLog(thread: Thread): Promise<boolean> {
  await thread.execute("PRAGMA busy_timeout = 50");
  try {
    const result = await thread.execute("PRAGMA wal_checkpoint(TRUNCATE)");
    return "rows" in result && result.rows[0]?.[0] === 0;
  } finally {
    await thread.execute(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
  }
}

/**
 * `secure_delete` zeroes a deleted row, but the log keeps the pages as they were until it is emptied.
 * A long read, such as a backup, prevents that: the work then goes on in the background until it succeeds.
 */
export function createScrub(writer: ThreadPool): () => Promise<void> {
  let retry: NodeJS.Timeout | undefined;
  function tryLater(): void {
    clearTimeout(retry);
    // The one lasting failure is a database that was closed, and closing empties the log too.
    const attempt = (): Promise<unknown> =>
      writer.use(truncateLog).then(
        (done) => done || tryLater(),
        () => {},
      );
    retry = setTimeout(attempt, 1_000).unref();
  }
  return async () => {
    for (let tries = 0; tries < promptTries; tries++) {
      if (await writer.use(truncateLog)) return;
      await sleep(50);
    }
    tryLater();
  };
}
