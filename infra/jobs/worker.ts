import { setTimeout as sleep } from "node:timers/promises";
import { type Job, UnrecoverableError, WaitingError, Worker } from "bullmq";
import { QueuedRun, type WorkOnRun } from "#proto/index-queue";
import { type Backend, queueName, within } from "./backend.ts";

const [retryMs, answerMs, drainMs] = [500, 3_000, 5_000];

/** A silent indexer's job moves on after the lock's 4 s and at most two looks for stalled jobs. */
const timing = {
  lockDuration: 4_000,
  lockRenewTime: 1_000,
  stalledInterval: 1_000,
  drainDelay: 2,
  runRetryDelay: retryMs,
};

/** BullMQ asks again at once after a fault that it does not know, as while PostgreSQL starts. */
class PatientWorker extends Worker {
  protected override moveToActive(token: string, name?: string): Promise<Job> {
    return super.moveToActive(token, name).catch(async (error) => {
      await sleep(retryMs);
      throw error;
    });
  }
}

export type IndexWorker = {
  /** Why it cannot take jobs just now. */
  problem(): Promise<string | undefined>;
  /** Ends the runs under way, and hands their jobs back with no attempt spent. */
  close(): Promise<void>;
};

/** An indexer's end of the queue. It returns at once, and keeps trying to connect. */
export function startIndexWorker(backend: Backend, work: WorkOnRun, lanes: number): IndexWorker {
  const stopping = new AbortController();
  let worker: Worker | undefined;
  let [isConnected, lastFault]: [boolean, unknown] = [false, new Error("it has not answered yet")];

  async function process(job: Job, token?: string, lost?: AbortSignal): Promise<void> {
    const queued = QueuedRun.safeParse(job.data).data;
    // Control offers it again, for a newer indexer to take.
    if (!queued) throw new UnrecoverableError("The job is of another format.");
    const verdict = await work(queued, {
      signal: AbortSignal.any([stopping.signal, ...(lost ? [lost] : [])]),
      isLast: job.attemptsMade + 1 >= (job.opts.attempts ?? 1),
      onProgress: (progress) => void job.updateProgress(progress).catch(() => {}),
    });
    if (stopping.signal.aborted) {
      await job.moveToWait(token);
      throw new WaitingError();
    }
    // BullMQ keeps the message among its events, so it says nothing of the repository.
    if (verdict === "retry") throw new Error("A passing fault.");
  }

  /** A worker whose first connection failed never recovers. */
  async function connect(): Promise<void> {
    // The source's record ends a job that keeps killing its indexers, and says why.
    const options = {
      ...backend.options,
      ...timing,
      concurrency: lanes,
      maxStalledCount: 1_000,
      autorun: false,
    };
    while (!stopping.signal.aborted) {
      const trying = new PatientWorker(queueName, process, options, backend.factory);
      worker = trying;
      trying.on("error", (error) => (lastFault = error));
      trying.on("lockRenewalFailed", (ids) => ids.map((id) => trying.cancelJob(id)));
      try {
        await trying.waitUntilReady();
        isConnected = true;
        await trying.run();
      } catch (error) {
        lastFault = error;
      }
      isConnected = false;
      await within(answerMs, trying.close(true)).catch(() => {});
      await sleep(retryMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  }

  void connect();
  return {
    async problem() {
      if (!worker || !isConnected) return backend.explain(lastFault).message;
      return within(answerMs, worker.getBackend().getCounts(["active"])).then(
        () => undefined,
        (error) => backend.explain(error).message,
      );
    },
    async close() {
      stopping.abort();
      if (worker) await within(drainMs, worker.close(!isConnected)).catch(() => {});
    },
  };
}
