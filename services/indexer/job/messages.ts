import type { ErrorCode } from "#proto/errors";
import type { RemoteSource } from "../remote/source.ts";
import type { Territory } from "../sources/source.ts";
import type { Manifest } from "../store/manifest.ts";
import type { Quota } from "./quota.ts";

/** Plain data, so that it can wait in a queue. Running one twice gives the same snapshot. */
export type Job = {
  storeDir: string;
  /** The repository's folder, as a real path, or the URL of `remote`. */
  root: string;
  /** A commit, branch or tag. Without one, the working tree is indexed. */
  ref?: string | undefined;
  remote?: RemoteSource | undefined;
  exclude: string[];
  excludeLanguages?: string[] | undefined;
  quota?: Quota | undefined;
  /** The folder of all indexes, which is left out if it lies in the repository. */
  indexesDir: string;
  /** Takes nothing from the previous snapshot. */
  rebuild?: boolean | undefined;
};

export type Progress = { phase: "waiting" } | { phase: "reading"; doneFiles: number; totalFiles: number };

export type JobResult = {
  manifest: Manifest;
  territory: Territory;
  /** Those that were new or may have changed. */
  readFiles: number;
};

/** What a run cost: its CPU time on all threads, and the most memory that its process has held. */
export type Cost = { cpuMs: number; peakBytes: number };

export type Report =
  | { kind: "progress"; progress: Progress }
  | { kind: "done"; result: JobResult & Cost }
  | { kind: "failed"; code: ErrorCode; message: string };
