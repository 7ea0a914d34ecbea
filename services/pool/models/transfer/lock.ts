import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** The holder touches the lock every second, so one that was killed holds up the next for this long at most. */
const staleMs = 5000;
const pollMs = 200;

/**
 * Runs `work` while no other process does for the same path. A holder that was paused for too long loses the lock:
 * its work is then aborted and run again in its turn, so `work` must begin by looking at what is already done.
 */
export async function withLock<T>(
  path: string,
  { signal, onWait }: { signal?: AbortSignal | undefined; onWait?: () => void },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // Loading this installs signal handlers, which a start with everything on disk has no use for.
  const { lock } = await import("proper-lockfile");
  await mkdir(dirname(path), { recursive: true });
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    const lost = new AbortController();
    const options = { realpath: false, stale: staleMs, update: 1000, onCompromised: () => lost.abort() };
    const release = await lock(path, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (!release) {
      if (attempt === 0) onWait?.();
      await sleep(pollMs);
      continue;
    }
    // Those handlers would end the process at a file size limit, where Node otherwise reports EFBIG.
    const ignore = (): void => {};
    process.on("SIGXFSZ", ignore);
    try {
      return await work(signal ? AbortSignal.any([signal, lost.signal]) : lost.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (!lost.signal.aborted) throw error;
    } finally {
      await release().catch(ignore);
      process.off("SIGXFSZ", ignore);
    }
  }
}
