import { z } from "zod";
import type { Exclusions } from "./indexing.ts";
import { IndexProgress } from "./repositories.ts";

export const StoredExclusions = z.object({
  excludedPaths: z.array(z.string()),
  excludedLanguages: z.array(z.string()),
});

/** One file of a snapshot. Its object is written once, under a name that is never used again. */
export const SnapshotPart = z.object({
  file: z.string().regex(/^[\w-]+\.(?:db|json)$/),
  object: z.string(),
  bytes: z.int(),
  sha256: z.string(),
});
export type SnapshotPart = z.infer<typeof SnapshotPart>;

export const SharedSnapshot = z.looseObject({
  /** Of its files. */
  format: z.int(),
  /** Tells it from every other. `id` does not, being a digest of the text alone. */
  edition: z.uuid(),
  id: z.string(),
  commit: z.string().optional(),
  files: z.int(),
  lines: z.int(),
  indexBytes: z.int(),
  remotes: z.array(z.string()),
  /** What control asked to leave out, and what the indexer's own setting added. */
  excluded: StoredExclusions,
  ownExclude: z.array(z.string()),
  parts: z.array(SnapshotPart),
});
export type SharedSnapshot = z.infer<typeof SharedSnapshot>;

/**
 * All that the roles share about one source, which is never a credential. Only control creates a URL's record, so
 * no indexer can bring a deleted one back. Fields that a later release added are kept.
 */
export const SourceRecord = z.looseObject({
  format: z.literal(1),
  tenant: z.string(),
  source: z.string(),
  name: z.string(),
  /** Set for an indexer's own folder, which control does not ask for. */
  folder: z.object({ root: z.string(), indexer: z.string() }).optional(),
  url: z.string().optional(),
  excluded: StoredExclusions,
  /** Runs count from 1. One is owed while `done` is under `asked`. */
  asked: z.int(),
  done: z.int(),
  /** Of the run that was asked for last. */
  occasion: z.object({ id: z.string(), revision: z.int() }).optional(),
  /** When a run was last asked for or ended. */
  changedAtMs: z.number(),
  /** Only the run that wrote this may publish. It writes it before it fetches or uploads anything. */
  claim: z.string().optional(),
  /** Runs in a row whose indexer vanished. */
  takeovers: z.int().optional(),
  /** False for a routine look at a branch, until that finds a change. */
  isIndexing: z.boolean().optional(),
  progress: IndexProgress.optional(),
  problem: z.string().optional(),
  snapshot: SharedSnapshot.optional(),
});
export type SourceRecord = z.infer<typeof SourceRecord>;

export type RecordChange = { before: SourceRecord | undefined; after: SourceRecord | undefined };

/** The shared records, and a copy of them in memory. Calls that wait reject with `store-unavailable`. */
export interface SourceRegister {
  /** Until then the copy is empty, which says nothing. */
  isLoaded(): boolean;
  copy(): ReadonlyMap<string, SourceRecord>;
  copyOf(tenant: string): SourceRecord[];
  onChange(listener: (key: string) => void): () => void;
  /** Resolves once the copy has every change made before the call. */
  catchUp(): Promise<void>;
  read(key: string): Promise<SourceRecord | undefined>;
  /** Atomic: `edit` runs again if another process got in between. It gives undefined to delete. */
  change(key: string, edit: (record?: SourceRecord) => SourceRecord | undefined): Promise<RecordChange>;
  folderExclusions(): Exclusions | undefined;
  setFolderExclusions(exclusions: Exclusions): Promise<void>;
  /** Drops what remains of records that were deleted long ago. */
  compact(): Promise<void>;
}

export interface SnapshotObjects {
  upload(object: string, path: string, signal: AbortSignal): Promise<Pick<SnapshotPart, "bytes" | "sha256">>;
  /** Rejects with `checksum-mismatch` when the object is missing, incomplete or not what `part` says. */
  download(part: SnapshotPart, path: string, signal: AbortSignal): Promise<void>;
  delete(object: string): Promise<void>;
  /** One cheap question, by size alone: does the store hold more or less than these? */
  compare(parts: SnapshotPart[]): Promise<"same" | "more" | "less">;
  /** The objects that are whole. It also deletes what has stopped growing of those that are not. */
  survey(): Promise<string[]>;
}
