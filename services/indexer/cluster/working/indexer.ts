import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Indexing, Reach } from "#proto/indexing";
import { checkLocation } from "../../remote/reach/origin.ts";
import { readJsonFile, writeJsonFile } from "../../store/json-file.ts";
import { indexesDirOf } from "../../tenants/places.ts";
import { createRunner } from "../../tenants/runner.ts";
import { type SourceOptions, sourceDefaults } from "../../tenants/service.ts";
import { createComplaint, type Shared, type TellAssemblers } from "../records.ts";
import { createCollector } from "./collector.ts";
import { shareFolders } from "./folders.ts";
import { createRuns } from "./runs.ts";

const [collectIntervalMs, shareIntervalMs] = [2_000, 250];
const Identity = z.object({ format: z.literal(1), id: z.string() });

export type ClusterIndexerOptions = Shared & {
  dataDir: string;
  directories: string[];
  exclude: string[];
  /** This indexer's own roots and hosts. Each list that is not empty replaces control's. */
  reach: Reach;
  tellAssemblers: TellAssemblers;
  sources?: SourceOptions;
};

function identify(dataDir: string): string {
  const file = join(dataDir, "indexer.json");
  const known = readJsonFile(file, Identity)?.id;
  const id = known ?? randomUUID();
  if (!known) writeJsonFile(file, { format: 1, id });
  return id;
}

/** An indexer among others. The caller hands `work` its jobs. */
export function startClusterIndexer(options: ClusterIndexerOptions) {
  const { dataDir, reach, register, say } = options;
  const { lanes, ...machine } = { ...sourceDefaults, ...options.sources, indexesDir: indexesDirOf(dataDir) };
  // Among the indexes, where no file:// URL may point. A process that was killed may have left a clone there.
  const workDir = join(machine.indexesDir, "_runs");
  rmSync(workDir, { recursive: true, force: true, maxRetries: 3 });
  const stop = new AbortController();
  const runner = createRunner(machine);
  const collector = createCollector(options, workDir);
  const folders = shareFolders({ ...options, workDir, indexer: identify(dataDir) }, stop.signal);

  const reachOf = ({ roots, hosts }: Reach): Reach => ({
    roots: reach.roots.length > 0 ? reach.roots : roots,
    hosts: reach.hosts.length > 0 ? reach.hosts : hosts,
  });

  async function repeat(step: () => Promise<void>, intervalMs: number, about: string): Promise<void> {
    const complaint = createComplaint(say, about);
    while (await sleep(intervalMs, true, { signal: stop.signal }).catch(() => false)) {
      if (register.isLoaded())
        await step().then(complaint.clear, (error) => stop.signal.aborted || complaint.raise(error));
    }
  }

  const chores = [
    repeat(collector.collectIfDue, collectIntervalMs, "old snapshots cannot be collected just now"),
    repeat(folders.look, shareIntervalMs, "folders cannot be shared just now"),
  ];
  const check: Indexing["check"] = (request) =>
    checkLocation({ ...request, reach: reachOf(request.reach) }, machine);
  return {
    lanes,
    check,
    work: createRuns({ ...options, runner, workDir, reachOf }),
    collect: collector.collect,
    verify: (key: string): Promise<void> => collector.verify(key, stop.signal),
    async close(): Promise<void> {
      stop.abort();
      await Promise.all([runner.close(), folders.close(), ...chores]);
    },
  };
}
