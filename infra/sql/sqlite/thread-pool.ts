import { TandemError } from "#proto/errors";
import type { ThreadOptions } from "./messages.ts";
import { startThread, type Thread } from "./thread.ts";

export type Lease = { thread: Thread; release(): void };
export type ThreadPool = {
  lease(): Promise<Lease>;
  use<Value>(work: (thread: Thread) => Promise<Value>): Promise<Value>;
  close(): Promise<void>;
};

const queueTimeoutMs = 30_000;

/** Starts threads as they are needed, replaces one that died, and serves those who wait in order. */
export function createThreadPool(options: ThreadOptions, size: number): ThreadPool {
  const living = new Set<Thread>();
  const idle: Thread[] = [];
  const queue: (() => void)[] = [];
  let leased = 0;
  let closed = false;

  function take(): Thread {
    for (let thread = idle.pop(); thread; thread = idle.pop()) if (living.has(thread)) return thread;
    const started = startThread(options, () => living.delete(started));
    living.add(started);
    return started;
  }

  function awaitTurn(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        queue.splice(queue.indexOf(admit), 1);
        reject(new TandemError("store-unavailable", `The database ${options.path} is too busy to answer.`));
      }, queueTimeoutMs);
      const admit = (): void => resolve(clearTimeout(timer));
      queue.push(admit);
    });
  }

  function passTurn(): void {
    const next = queue.shift();
    if (next) next();
    else leased--;
  }

  async function lease(): Promise<Lease> {
    if (leased < size) leased++;
    else await awaitTurn();
    if (closed) {
      passTurn();
      throw new TandemError("store-unavailable", `The database ${options.path} is closed.`);
    }
    const thread = take();
    function release(): void {
      idle.push(thread);
      passTurn();
    }
    return { thread, release };
  }

  return {
    lease,
    async use(work) {
      const { thread, release } = await lease();
      return work(thread).finally(release);
    },
    async close() {
      closed = true;
      await Promise.all([...living].map((thread) => thread.close()));
    },
  };
}
