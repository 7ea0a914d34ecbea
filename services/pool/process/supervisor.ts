import { setTimeout as sleep } from "node:timers/promises";
import type { Pool, TierStatus } from "#proto/pool";
import type { PoolOptions } from "../options.ts";
import { ModelProcess, unavailable } from "./model-process.ts";

export type SupervisedPool = Pool & { close(): Promise<void> };

/** The wait before each further try at a process that cannot start. */
const backoffMs = { first: 250, longest: 5000 };

/** Resolves once the model can complete. From then on a process that ends is started again. */
export async function startPool(
  options: PoolOptions,
  log: (message: string) => void,
): Promise<SupervisedPool> {
  const closing = new AbortController();
  let current = new ModelProcess(options);
  let status: TierStatus = { state: "ready", model: await current.ready, pid: current.pid };

  async function supervise(): Promise<void> {
    for (let waitMs = 0; ; waitMs = Math.min(backoffMs.longest, 2 * waitMs || backoffMs.first)) {
      const { message } = await current.ended;
      if (closing.signal.aborted) return;
      if (message !== status.problem) log(`${message} Starting it again.`);
      status = { state: "down", problem: message };
      await sleep(waitMs, undefined, { signal: closing.signal }).catch(() => {});
      if (closing.signal.aborted) return;
      current = new ModelProcess(options);
      status = { ...status, state: "loading", pid: current.pid };
      const model = await current.ready.catch(() => undefined);
      if (!model) continue;
      status = { state: "ready", model, pid: current.pid };
      waitMs = 0;
      log(`The ${options.tier} tier is ready again.`);
    }
  }
  const supervising = supervise();

  return {
    generate: async (request, signal) =>
      status.state === "ready" ? current.generate(request, signal) : unavailable,
    status: async () => status,
    async close() {
      closing.abort();
      status = { state: "off" };
      current.kill();
      await supervising;
    },
  };
}
