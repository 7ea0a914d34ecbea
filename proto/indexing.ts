import type { TenantPolicy } from "./policy.ts";
import type { RepositoryStatus } from "./repositories.ts";

/** What the operator lets tenants' URLs reach: folders for file://, and internal names, addresses or networks. */
export type Reach = { roots: string[]; hosts: string[] };

/** `url` holds no credentials. Without `branch`, the remote's own default is meant. */
export type GitLocation = { url: string; branch?: string | undefined };

/** `source` names one URL and branch of one repository, and is never used again: another URL is another source. */
export type SourceRef = { tenant: string; source: string };

export type Exclusions = Pick<TenantPolicy, "excludedPaths" | "excludedLanguages">;

/** Plain data, so that it can wait in a queue. It means "be up to date", so running it twice does no harm. */
export type IndexJob = SourceRef &
  GitLocation &
  Exclusions & {
    name: string;
    credentials?: { user: string; password: string } | undefined;
    /** For all of the tenant's sources together. */
    indexMb: number | null;
    reach: Reach;
    /** Somebody waits for it, so it goes before the tenant's routine refreshes. */
    isUrgent: boolean;
    /** The same from every control that finds this run due. `revision` grows when the source's settings change. */
    occasion: { id: string; revision: number };
  };

/** `dropped` has changed nothing: the source was removed, or this indexer stopped or runs no jobs. */
export type IndexOutcome = { kind: "ready" } | { kind: "failed"; problem: string } | { kind: "dropped" };

/** `source` is absent for a folder that the server was given. */
export type IndexStatus = RepositoryStatus & { source?: string | undefined; indexBytes?: number | undefined };

/** What control asks of the indexer. Every call may be repeated. */
export interface Indexing {
  /** Refuses what is known to be out of reach with `invalid-request`, and gives the URL in its normal form. */
  check(request: GitLocation & { reach: Reach }): Promise<{ url: string }>;
  /** Resolves when a run that began after this call has ended. Jobs that wait for one source become one run. */
  index(job: IndexJob): Promise<IndexOutcome>;
  status(request: { tenant: string }): Promise<IndexStatus[]>;
  /** For the default tenant's folders, which no job names. */
  excludeFromFolders(exclusions: Exclusions): Promise<void>;
  /** Ends its run, and resolves once its files are gone. */
  remove(source: SourceRef): Promise<void>;
  removeTenant(request: { tenant: string }): Promise<void>;
  /** Removes every other source. `missing` are those of these that have no snapshot to serve. */
  keepOnly(request: { sources: SourceRef[] }): Promise<{ missing: SourceRef[] }>;
  /** Whether `keepOnly` has work although no source changed, as when a store that others share was lost. */
  hasDrifted?(): boolean;
}
