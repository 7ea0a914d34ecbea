import type { IndexStatus } from "#proto/indexing";
import type { Repository } from "#proto/repositories";
import type { Listing } from "./catalog.ts";
import type { Progress } from "./job/messages.ts";
import { bytesOnDisk } from "./job/quota.ts";
import type { Manifest } from "./store/manifest.ts";

export function describeRepository(
  { name, root }: Listing,
  manifest: Manifest | undefined,
  run: Pick<Repository, "state" | "problem">,
): Repository {
  if (!manifest) return { name, ...run, root, remotes: [] };
  const { id, commit, files, lines, remotes } = manifest;
  return { name, ...run, snapshot: id, ...(commit && { commit }), files, lines, root, remotes };
}

/** As the admin API lists it. */
export function describeFolder(
  storeDir: string,
  name: string,
  manifest: Manifest | undefined,
  run: Pick<Repository, "state" | "problem">,
): IndexStatus {
  if (!manifest) return { name, ...run };
  const { id, commit, files, lines, segments } = manifest;
  return { name, ...run, snapshot: id, commit, files, lines, indexBytes: bytesOnDisk(storeDir, segments) };
}

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;

export function describeProgress(name: string, progress: Progress): string {
  if (progress.phase === "waiting") return `waiting for another process to index ${name}`;
  const percent = Math.floor((100 * progress.doneFiles) / progress.totalFiles);
  return `indexing ${name}: ${percent}% of ${count(progress.totalFiles, "file")}`;
}

export function describeSnapshot(name: string, { files, lines, skipped, unreadable }: Manifest): string {
  const left = skipped > 0 ? `, ${skipped.toLocaleString("en-US")} skipped` : "";
  const unread =
    unreadable > 0 ? `, of which ${unreadable} cannot be read ("tandem repos skipped" says why)` : "";
  return `indexed ${name}: ${count(files, "file")}, ${count(lines, "line")}${left}${unread}`;
}
