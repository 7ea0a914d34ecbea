import { mkdirSync, realpathSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { findCheckout, inheritRules } from "../sources/checkout.ts";
import { listCommit } from "../sources/commit.ts";
import { readRemotes } from "../sources/git.ts";
import { listWorkingTree } from "../sources/working-tree.ts";
import { formatVersion } from "../store/format.ts";
import { withStoreLock } from "../store/lock.ts";
import { type Manifest, publishManifest, sweepStore } from "../store/manifest.ts";
import { openSnapshot } from "../store/snapshot.ts";
import type { Job, JobResult, Progress } from "./messages.ts";
import { screenEntries } from "./reading.ts";
import { writeUpdate } from "./update.ts";

function findRemotes(root: string): string[] {
  const checkout = findCheckout(root);
  return checkout && inheritRules(checkout) ? readRemotes(checkout) : [];
}

async function runLocked(job: Job, onProgress: (progress: Progress) => void): Promise<JobResult> {
  const { storeDir, root, ref, exclude } = job;
  const source = ref
    ? await listCommit(root, ref, exclude)
    : listWorkingTree(root, exclude, realpathSync(job.indexesDir));
  mkdirSync(storeDir, { recursive: true, mode: 0o700 });
  const previous = job.rebuild ? undefined : openSnapshot(storeDir);
  try {
    sweepStore(storeDir);
    const { update, readFiles } = await writeUpdate(
      storeDir,
      screenEntries(source.entries),
      previous,
      onProgress,
    );
    const origin = { root, ...(ref && { ref, commit: source.commit }), exclude, remotes: findRemotes(root) };
    const manifest: Manifest = { format: formatVersion, ...origin, ...update };
    if (!isDeepStrictEqual(manifest, previous?.manifest)) publishManifest(storeDir, manifest);
    return { manifest, territory: source.territory, readFiles };
  } catch (error) {
    const isDamaged = /^SQLITE_(?:CORRUPT|NOTADB)/.test((error as { code?: string }).code ?? "");
    if (previous && isDamaged) return await runLocked({ ...job, rebuild: true }, onProgress);
    throw error;
  } finally {
    source.close();
    previous?.close();
    sweepStore(storeDir);
  }
}

/** Brings a store's snapshot up to date. Wherever it is interrupted, the previous snapshot stays whole. */
export function runJob(job: Job, onProgress: (progress: Progress) => void = () => {}): Promise<JobResult> {
  return withStoreLock(
    job.storeDir,
    () => runLocked(job, onProgress),
    () => onProgress({ phase: "waiting" }),
  );
}
