import { z } from "zod";
import type { IndexJob } from "./indexing.ts";
import type { IndexProgress } from "./repositories.ts";
import { StoredExclusions } from "./snapshots.ts";

export const StoredReach = z.object({ roots: z.array(z.string()), hosts: z.array(z.string()) });

const StoredJob: z.ZodType<IndexJob> = StoredExclusions.extend({
  tenant: z.string(),
  source: z.string(),
  name: z.string(),
  url: z.string(),
  branch: z.string().optional(),
  credentials: z.object({ user: z.string(), password: z.string() }).optional(),
  indexMb: z.number().nullable(),
  reach: StoredReach,
  isUrgent: z.boolean(),
  occasion: z.object({ id: z.string(), revision: z.int() }),
});

/** `run` is the number that the source's record gave it. */
export const QueuedRun = z.object({ format: z.literal(1), run: z.int(), job: StoredJob });
export type QueuedRun = z.infer<typeof QueuedRun>;

/** It has one place for each tenant. So a tenant has one run at a time among all indexers, and tenants take turns. */
export interface IndexQueue {
  /** Takes the tenant's place if that is free or holds an earlier run of this source. It may be repeated. */
  offer(queued: QueuedRun): Promise<void>;
  /** Deletes the tenant's job if `isUnwanted` says so of its source, unless an indexer has it. */
  withdraw(tenant: string, isUnwanted: (source: string) => boolean): Promise<void>;
}

export type Attempt = {
  /** Aborts when the indexer stops, or the job has gone to another. */
  signal: AbortSignal;
  isLast: boolean;
  onProgress(progress: IndexProgress): void;
};

/** `retry` asks for another attempt, after a wait. */
export type WorkOnRun = (queued: QueuedRun, attempt: Attempt) => Promise<"over" | "retry">;
