import type { Clock } from "#proto/clock";

/** A service that is told to stop gets this long to hand over what it has. */
export const graceMs = 150;

/**
 * Aborts `work` after `ms`, and gives up on it shortly after that or after `signal`, so that a hung service
 * cannot hold a request. A fault is returned, for the caller to go on without.
 */
export async function withinTime<T>(
  { clock, ms, signal }: { clock: Clock; ms: number; signal: AbortSignal },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<{ kind: "done"; value: T } | { kind: "late" } | { kind: "failed"; message: string }> {
  const stop = new AbortController();
  const timers: (() => void)[] = [];
  let abort = (): void => {};
  const late = new Promise<{ kind: "late" }>((resolve) => {
    abort = () => {
      stop.abort();
      timers.push(clock.after(graceMs, async () => resolve({ kind: "late" })));
    };
  });
  timers.push(clock.after(ms, async () => abort()));
  signal.addEventListener("abort", abort);
  if (signal.aborted) abort();
  try {
    return await Promise.race([work(stop.signal).then((value) => ({ kind: "done" as const, value })), late]);
  } catch (error) {
    return stop.signal.aborted ? { kind: "late" } : { kind: "failed", message: (error as Error).message };
  } finally {
    signal.removeEventListener("abort", abort);
    for (const cancel of timers) cancel();
  }
}
