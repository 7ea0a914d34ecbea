import { setTimeout as sleep } from "node:timers/promises";
import type { TierStatus } from "#proto/pool";
import { unavailable } from "./model-process.ts";
import type { SupervisedPool } from "./supervisor.ts";

export type BackgroundPool = SupervisedPool & {
  /** Resolves once the first try has ended, either way. */
  settled: Promise<void>;
};

/** A try may be a download of gigabytes, so the waits grow long. */
const usualBackoffMs = { first: 2000, longest: 600_000 };

/** A pool that refuses requests until `start` succeeds, and keeps trying. */
export function startInBackground(
  start: (signal: AbortSignal) => Promise<SupervisedPool>,
  onProblem: (problem: string) => void,
  backoffMs = usualBackoffMs,
): BackgroundPool {
  const closing = new AbortController();
  const { signal } = closing;
  let pool: SupervisedPool | undefined;
  let status: TierStatus = { state: "loading" };
  let problem: string | undefined;

  async function attempt(): Promise<void> {
    status = { ...status, state: "loading" };
    try {
      pool = await start(signal);
    } catch (error) {
      if (signal.aborted) return;
      const { message } = error as Error;
      if (message !== problem) onProblem(message);
      problem = message;
      status = { state: "down", problem };
    }
  }

  const settled = attempt();
  const trying = settled.then(async () => {
    for (let waitMs = backoffMs.first; !pool && !signal.aborted; waitMs *= 2) {
      await sleep(Math.min(waitMs, backoffMs.longest), undefined, { signal }).then(attempt, () => {});
    }
  });

  return {
    settled,
    generate: async (request, cancelled) => pool?.generate(request, cancelled) ?? unavailable,
    status: async () => pool?.status() ?? status,
    forget: async (request) => pool?.forget(request),
    async close() {
      closing.abort();
      await trying;
      status = { state: "off" };
      await pool?.close();
    },
  };
}
