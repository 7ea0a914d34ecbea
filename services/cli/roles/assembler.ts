import { setTimeout as sleep } from "node:timers/promises";
import { serveAssembler } from "#infra/nats/assembler";
import { reach } from "#infra/nats/reach";
import { serve } from "#infra/nats/serve";
import { observeAssembler } from "#infra/telemetry/assembler";
import { indexerContract, snapshotsContract } from "#proto/bus/indexing";
import { createAssembler } from "#services/assembler/assembler";
import { openSharedIndexes } from "#services/indexer/cluster/serving/indexes";
import { logRequest } from "../terminal/output.ts";
import type { Role } from "./role.ts";
import { openShared } from "./shared-indexes.ts";

/** A new assembler leaves the requests to the warm ones, but not for long: it also serves editors' own snippets. */
const warmUpMs = 3_000;
const reportDeadlineMs = 2_000;

export const startRole: Role = async ({ settings, bus, defer }) => {
  const shared = openShared(bus, { isReadOnly: true });
  defer(() => shared.register.close());
  const indexers = reach(bus, indexerContract);
  const indexes = openSharedIndexes({
    ...shared,
    dataDir: settings.dataDir,
    cacheBytes: settings.snapshotCacheMb * 2 ** 20,
    exclude: settings.exclude,
    reportDamage: (key) =>
      void indexers.call("verify", { key }, { key, deadlineMs: reportDeadlineMs }).catch(() => {}),
  });
  defer(() => indexes.close());

  const assembler = observeAssembler(createAssembler({ indexes }), logRequest);
  let isWarm = false;
  const servings = [
    serveAssembler(bus, assembler, indexes, { announce: () => ({ ready: isWarm }) }),
    serve(bus, snapshotsContract, { follow: ({ key }) => indexes.follow(key).then(() => ({})) }),
  ];
  defer(async () => void (await Promise.all(servings.map((serving) => serving.drain()))));
  void Promise.race([indexes.warmed, sleep(warmUpMs, undefined, { ref: false })]).then(() => {
    isWarm = true;
    return servings[0]?.refresh();
  });

  return { readiness: async () => bus.problem() ?? (isWarm ? undefined : "It is fetching snapshots.") };
};
