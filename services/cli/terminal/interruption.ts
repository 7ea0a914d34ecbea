import { constants } from "node:os";

/**
 * Aborts on SIGINT or SIGTERM, with the signal's name as the reason, and exits anyway if stopping stalls.
 * A repeat is ignored: under `npm start` one Ctrl-C arrives twice, from the terminal and from npm.
 */
export function abortOnInterrupt(graceMs = 5_000): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) return;
      setTimeout(() => process.exit(128 + constants.signals[name]), graceMs).unref();
      controller.abort(name);
    });
  }
  return controller.signal;
}

/** Runs work that cleans up after an interrupt. An interrupted command exits as shells expect, with no message. */
export async function interruptibly(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = abortOnInterrupt();
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (signal.aborted) process.exitCode = 128 + constants.signals[signal.reason as NodeJS.Signals];
}
