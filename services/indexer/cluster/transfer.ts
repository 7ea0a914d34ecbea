import { randomUUID } from "node:crypto";
import { link, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { TandemError } from "#proto/errors";
import type { SharedSnapshot, SnapshotObjects, SnapshotPart } from "#proto/snapshots";
import { bytesOnDisk } from "../job/quota.ts";
import { manifestFile, readManifest } from "../store/manifest.ts";

type Upload = Pick<SharedSnapshot, "excluded" | "ownExclude"> & {
  key: string;
  storeDir: string;
  /** Its segments are in the object store already. */
  previous: SharedSnapshot | undefined;
};

/** An object's name starts with the key of the record that may refer to it. */
export const keyOfObject = (object: string): string => object.slice(0, object.indexOf("/"));

/** A loopback or a data centre's network moves far more than this. */
export const transferMs = ({ indexBytes }: SharedSnapshot): number => 5_000 + Math.round(indexBytes / 10_000);

/** Nothing serves it until a record names it. */
export async function uploadSnapshot(
  objects: SnapshotObjects,
  { key, storeDir, previous, excluded, ownExclude }: Upload,
  signal: AbortSignal,
): Promise<SharedSnapshot> {
  const manifest = readManifest(storeDir);
  if (!manifest) throw new TandemError("internal", "The snapshot was deleted before it could be shared.");
  const { format, id, commit, files, lines, remotes, segments } = manifest;
  const parts: SnapshotPart[] = [];
  for (const file of [manifestFile, ...segments.map(({ name }) => name)]) {
    const known = file === manifestFile ? undefined : previous?.parts.find((part) => part.file === file);
    const object = `${key}/${randomUUID()}`;
    parts.push(known ?? { file, object, ...(await objects.upload(object, join(storeDir, file), signal)) });
  }
  const indexBytes = bytesOnDisk(storeDir, segments);
  return {
    format,
    edition: randomUUID(),
    id,
    commit,
    files,
    lines,
    indexBytes,
    remotes,
    excluded,
    ownExclude,
    parts,
  };
}

/** Fills a new folder. What `held` has already is linked, and not downloaded. */
export async function downloadSnapshot(
  objects: SnapshotObjects,
  { parts }: SharedSnapshot,
  { dir, held }: { dir: string; held?: { dir: string; snapshot: SharedSnapshot } | undefined },
  signal: AbortSignal,
): Promise<void> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  for (const part of parts) {
    const path = join(dir, part.file);
    const isHeld = held?.snapshot.parts.some(({ object }) => object === part.object);
    const isLinked =
      held &&
      isHeld &&
      (await link(join(held.dir, part.file), path).then(
        () => true,
        () => false,
      ));
    if (!isLinked) await objects.download(part, path, signal);
  }
}
