import { z } from "zod";

export const IndexProgress = z.object({ doneFiles: z.int(), totalFiles: z.int() });
export type IndexProgress = z.infer<typeof IndexProgress>;

export const RepositoryStatus = z.object({
  name: z.string(),
  state: z.enum(["queued", "indexing", "ready", "failed"]),
  snapshot: z.string().optional().describe("The snapshot that serves. It may be older than a run under way."),
  commit: z.string().optional().describe("Set when a commit was indexed, and not the working tree."),
  files: z.int().optional(),
  lines: z.int().optional(),
  problem: z.string().optional().describe("Why the last run failed."),
  progress: IndexProgress.optional().describe("Of the run under way, once it knows which files changed."),
});
export type RepositoryStatus = z.infer<typeof RepositoryStatus>;

/** `root` and `remotes` let a client name it by an absolute path or a git URL. Remotes hold no credentials. */
export type Repository = RepositoryStatus & { root?: string | undefined; remotes: string[] };

/** Paths are relative to the repository, with forward slashes. Text has LF line ends and no secrets. */
export type IndexedFile = { repository: string; path: string };

/** Lines count from 1, and `endLine` is the last. Scores compare only within one search; higher is better. */
export type Hit = IndexedFile & { startLine: number; endLine: number; text: string; score: number };

export type Definition = IndexedFile & {
  name: string;
  kind: "function" | "class" | "type" | "value";
  /** The class, interface or other type that it is a member of. */
  container?: string | undefined;
  line: number;
  /** As it stands in the file, less its own indentation and its body. A short type or value is whole. */
  signature: string;
};

type Query = { repositories: string[]; limit: number };

/** `weight` is how much an identifier matters, above 0. The index splits each into its parts itself. */
export type SearchQuery = Query & {
  identifiers: { name: string; weight: number }[];
  except?: IndexedFile[] | undefined;
};

/** Every condition given must hold. Matches are case-sensitive, and come in the order of their files' lines. */
export type DefinitionQuery = Query & {
  names?: string[] | undefined;
  startingWith?: string | undefined;
  containers?: string[] | undefined;
  paths?: string[] | undefined;
};

/** Files whose path, with or without its extension, is one of `endings` or ends in a slash and one of them. */
export type FileQuery = Query & { endings: string[] };

/** One tenant's repositories. A repository with no snapshot yet has no matches. */
export interface Index {
  repositories(): Promise<Repository[]>;
  search(query: SearchQuery): Promise<Hit[]>;
  findDefinitions(query: DefinitionQuery): Promise<Definition[]>;
  findFiles(query: FileQuery): Promise<IndexedFile[]>;
}

/** The only way to an index is through its tenant, so there is no filter to forget. */
export type Indexes = { of(tenant: string): Index };
