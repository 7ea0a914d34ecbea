import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { IndexJob } from "#proto/indexing";
import type { IndexProgress } from "#proto/repositories";
import type { SharedSnapshot } from "#proto/snapshots";
import type { Quota } from "../../job/quota.ts";
import { formatVersion } from "../../store/format.ts";
import { deleteFolder } from "../../tenants/places.ts";
import type { createRunner } from "../../tenants/runner.ts";
import { keyOf, type Shared, toExcluded } from "../records.ts";
import { downloadSnapshot, uploadSnapshot } from "../transfer.ts";

export type Workshop = Shared & { runner: ReturnType<typeof createRunner>; exclude: string[] };

type Build = {
  job: IndexJob;
  /** A folder of this run's own, which the caller deletes. */
  dir: string;
  previous: SharedSnapshot | undefined;
  /** Without progress, it says that there is something to do. */
  onWork(progress?: IndexProgress): void;
};

/** Exact, since a tenant has one run at a time. */
function quotaOf({ register }: Workshop, { tenant, source, indexMb }: IndexJob): Quota | undefined {
  if (indexMb === null) return undefined;
  const others = register.copyOf(tenant).filter((other) => other.source !== source && !other.folder);
  const usedBytes = others.reduce((total, { snapshot }) => total + (snapshot?.indexBytes ?? 0), 0);
  return { indexMb, freeBytes: indexMb * 2 ** 20 - usedBytes };
}

/**
 * Uploads the source's next snapshot, or gives undefined when the one that serves is right. It starts from the
 * previous snapshot, whichever indexer made that, so only the changed files are read.
 */
export async function buildSnapshot(
  workshop: Workshop,
  { job, dir, previous, onWork }: Build,
  signal: AbortSignal,
): Promise<SharedSnapshot | undefined> {
  const { objects, runner, exclude: ownExclude } = workshop;
  const excluded = { excludedPaths: job.excludedPaths, excludedLanguages: job.excludedLanguages };
  const [storeDir, quota] = [join(dir, "store"), quotaOf(workshop, job)];
  let base = previous?.format === formatVersion ? previous : undefined;
  let isCurrent = false;

  async function prepare(commit: string | undefined): Promise<boolean> {
    isCurrent =
      base !== undefined &&
      isDeepStrictEqual([base.commit, base.excluded, base.ownExclude], [commit, excluded, ownExclude]) &&
      base.indexBytes <= (quota?.freeBytes ?? Number.POSITIVE_INFINITY);
    if (isCurrent) return false;
    onWork();
    if (!base) return true;
    await downloadSnapshot(objects, base, { dir: storeDir }, signal).catch(async (error) => {
      if (error.code !== "checksum-mismatch") throw error;
      base = undefined;
      await deleteFolder(storeDir);
    });
    return true;
  }

  const task = { job, shelved: { dir, storeDir }, quota, rebuild: false, prepare };
  await runner.run({ ...task, ...toExcluded(excluded, ownExclude) }, onWork, signal);
  if (isCurrent) return undefined;
  return uploadSnapshot(objects, { key: keyOf(job), storeDir, previous: base, excluded, ownExclude }, signal);
}
