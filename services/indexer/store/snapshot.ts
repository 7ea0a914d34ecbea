import { join } from "node:path";
import type { SkippedFile } from "../content/record.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { openSegment, type Segment } from "./segment.ts";

export type Snapshot = { manifest: Manifest; segments: Segment[]; close(): void };

function open(storeDir: string, manifest: Manifest): Snapshot | undefined {
  const segments: Segment[] = [];
  function close(): void {
    for (const segment of segments) segment.close();
  }
  try {
    for (const { name, dead } of manifest.segments) segments.push(openSegment(join(storeDir, name), dead));
    return { manifest, segments, close };
  } catch {
    close();
    return undefined;
  }
}

/** The store's current snapshot. Undefined when it has none, or one that is damaged or of another format. */
export function openSnapshot(storeDir: string): Snapshot | undefined {
  for (let tried: string | undefined; ; ) {
    const manifest = readManifest(storeDir);
    if (!manifest || JSON.stringify(manifest) === tried) return undefined;
    const snapshot = open(storeDir, manifest);
    if (snapshot) return snapshot;
    // Another process may have replaced it since the manifest was read.
    tried = JSON.stringify(manifest);
  }
}

export const byPath = (a: { path: string }, b: { path: string }): number =>
  a.path < b.path ? -1 : Number(a.path > b.path);

export function listSkipped({ segments }: Snapshot): SkippedFile[] {
  return segments
    .flatMap((segment) => segment.files())
    .flatMap(({ path, reason, detail }) => (reason ? [{ path, reason, detail }] : []))
    .sort(byPath);
}
