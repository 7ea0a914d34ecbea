import { createHash } from "node:crypto";
import { type JobsOptions, Queue } from "bullmq";
import { type IndexQueue, QueuedRun } from "#proto/index-queue";
import { chooseBackend, type QueueAddress, queueName, within } from "./backend.ts";

const answerMs = 5_000;

/** A job holds a URL and its credentials, so none is kept once it has ended. */
const jobOptions: JobsOptions = {
  attempts: 4,
  backoff: { type: "exponential", delay: 1_000, jitter: 0.2 },
  removeOnComplete: true,
  removeOnFail: true,
  stackTraceLimit: 0,
};

const placeOf = (tenant: string): string =>
  `tenant-${createHash("sha256").update(tenant).digest("hex").slice(0, 32)}`;

/** Control's end of the queue. It connects when it is first used. */
export function openIndexQueue(address: QueueAddress): IndexQueue & { close(): Promise<void> } {
  const backend = chooseBackend(address);
  let current: Queue | undefined;
  let isClosed = false;

  const end = (queue: Queue): Promise<void> => within(1_000, queue.close()).catch(() => {});

  /** A queue whose first connection failed never recovers, so each fault is followed by a new one. */
  async function use(work: (queue: Queue) => Promise<void>): Promise<void> {
    if (isClosed) return;
    const options = { ...backend.options, streams: { events: { maxLen: 100 } } };
    current ??= new Queue(queueName, options, backend.factory).on("error", () => {});
    const queue = current;
    try {
      await within(
        answerMs,
        queue.waitUntilReady().then(() => work(queue)),
      );
    } catch (error) {
      if (current === queue) current = undefined;
      void end(queue);
      throw backend.explain(error);
    }
  }

  return {
    offer: (queued) =>
      use(async (queue) => {
        const jobId = placeOf(queued.job.tenant);
        const holder = await queue.getJob(jobId);
        if (!holder) return void (await queue.add("index", queued, { ...jobOptions, jobId }));
        const held = QueuedRun.safeParse(holder.data).data;
        // An indexer that has read the old data reports the old run, and this one is offered again.
        if (held?.job.source === queued.job.source && held.run < queued.run)
          await holder.updateData(queued).catch(() => {});
      }),

    withdraw: (tenant, isUnwanted) =>
      use(async (queue) => {
        const held = QueuedRun.safeParse((await queue.getJob(placeOf(tenant)))?.data).data;
        if (held && isUnwanted(held.job.source)) await queue.remove(placeOf(tenant));
      }),

    async close() {
      isClosed = true;
      if (current) await end(current);
    },
  };
}
