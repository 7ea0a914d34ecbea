import { openIndexQueue } from "#infra/jobs/queue";
import type { Bus } from "#infra/nats/bus";
import { reach } from "#infra/nats/reach";
import { indexerContract } from "#proto/bus/indexing";
import { TandemError } from "#proto/errors";
import type { Indexing } from "#proto/indexing";
import { createQueuedIndexing } from "#services/indexer/cluster/asking/indexing";
import { openIdleIndexing } from "#services/indexer/idle";
import type { Settings } from "../settings/table.ts";
import { openShared, reachAssemblers } from "./shared-indexes.ts";

const checkDeadlineMs = 2_000;

/** Only an indexer can follow a link on its own disk. With none there, control judges by what it can see. */
function createCheck(bus: Bus, dataDir: string): Indexing["check"] {
  const [indexers, own] = [reach(bus, indexerContract), openIdleIndexing({ dataDir })];
  return (request) =>
    indexers.call("check", request, { key: "", deadlineMs: checkDeadlineMs }).catch((error) => {
      if (error instanceof TandemError && error.code === "invalid-request") throw error;
      return own.check(request);
    });
}

/** For control. It returns at once, whatever is down. */
export function openQueuedIndexing(settings: Settings, bus: Bus): Indexing & { close(): Promise<void> } {
  if (!settings.databaseUrl)
    throw new TandemError(
      "invalid-setting",
      "The control needs PostgreSQL: give --database-url or TANDEM_DATABASE_URL.",
    );
  const queue = openIndexQueue(settings);
  const shared = openShared(bus, { replicas: settings.natsReplicas });
  const indexing = createQueuedIndexing({
    ...shared,
    queue,
    check: createCheck(bus, settings.dataDir),
    tellAssemblers: reachAssemblers(bus),
    exclude: settings.exclude,
  });
  return {
    ...indexing,
    async close() {
      indexing.close();
      shared.register.close();
      await queue.close();
    },
  };
}
