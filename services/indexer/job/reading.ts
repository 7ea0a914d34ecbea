import { analyse } from "../content/analysis.ts";
import type { FileRecord } from "../content/record.ts";
import { screenBytes, screenName } from "../content/screening.ts";
import { type Entry, skipped, unreadable } from "../sources/source.ts";
import type { Segment, StoredFile } from "../store/segment.ts";
import { byPath } from "../store/snapshot.ts";

/** A file as the previous snapshot has it. */
export type Known = { file: StoredFile; segment: Segment };

/** In the order of their paths, with those that need no reading marked as skipped. */
export function screenEntries(entries: Entry[]): Entry[] {
  const sorted = entries.toSorted(byPath);
  return sorted.flatMap((entry, index) => {
    const { path } = entry;
    if (sorted[index - 1]?.path === path) return [];
    if (sorted[index + 1]?.path === path)
      return skipped(path, {
        reason: "unreadable",
        detail: "two files have this name, in different encodings",
      });
    const skip = "skip" in entry ? undefined : screenName(path, entry.bytes);
    return skip ? skipped(path, skip) : entry;
  });
}

export function carryOver({ file, segment }: Known): FileRecord {
  const { path, stamp, bytes, reason, detail } = file;
  return { path, stamp, bytes, ...(reason ? { skip: { reason, detail } } : segment.content(file)) };
}

export async function readEntry(entry: Entry, known: Known | undefined): Promise<FileRecord> {
  if ("skip" in entry) return entry;
  const { path, stamp, bytes } = entry;
  let text: ReturnType<typeof screenBytes>;
  try {
    text = screenBytes(path, await entry.read());
  } catch (error) {
    // A change of permissions changes the stamp. Other faults may pass with no sign, so the next run tries again.
    const isLasting = (error as NodeJS.ErrnoException).code === "EACCES";
    return { path, stamp: isLasting ? stamp : "", bytes: 0, skip: unreadable(error) };
  }
  if (typeof text !== "string") return { path, stamp, bytes: 0, skip: text };
  const recall = (digest: string) =>
    known?.file.digest === digest ? known.segment.content(known.file) : undefined;
  return { path, stamp, bytes, ...(await analyse(path, text, recall)) };
}
