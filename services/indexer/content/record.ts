import type { Definition } from "#proto/repositories";

/** Why a file is not indexed, and the same in words. */
export const skipReasons = {
  binary: "not text",
  generated: "generated",
  minified: "minified",
  "too-large": "larger than 1 MB",
  secret: "exists to hold secrets",
  link: "a link; what it points to is judged under its own path",
  "outside-link": "a link that leaves the repository",
  submodule: "a submodule, whose files are not in this commit",
  dependencies: "a folder of installed packages or caches",
  unreadable: "cannot be read",
} as const;

export type Skip = { reason: keyof typeof skipReasons; detail?: string | undefined };
export type SkippedFile = Skip & { path: string };

/** `terms` holds each search term once, with spaces between. */
export type Chunk = { startLine: number; endLine: number; text: string; terms: string };
export type LocalDefinition = Omit<Definition, "repository" | "path">;

/** All that is kept of a file's bytes. `digest` is of the redacted text, so it says nothing of a secret. */
export type Content = { digest: string; lines: number; chunks: Chunk[]; definitions: LocalDefinition[] };

export type FileRecord = { path: string; stamp: string; bytes: number } & ({ skip: Skip } | Content);
