import type { Skip } from "../content/record.ts";

export type Entry = {
  path: string;
  bytes: number;
  /** Changes whenever the content may have. Empty when that cannot be told. */
  stamp: string;
} & ({ skip: Skip } | { read(): Promise<Uint8Array> });

/** The folders in which a change matters, and the paths in them where it does not. All are absolute. */
export type Territory = { folders: string[]; ignored: string[] };

export type Source = { entries: Entry[]; commit?: string; territory: Territory; close(): void };

export function skipped(path: string, skip: Skip): Entry {
  return { path, bytes: 0, stamp: `${skip.reason} ${skip.detail ?? ""}`, skip };
}

/** The system's words for a fault, without the absolute path that Node adds. */
export function unreadable(error: unknown): Skip {
  const { code, message } = error as NodeJS.ErrnoException;
  return { reason: "unreadable", detail: (code && /^\w+: ([^,]+)/.exec(message)?.[1]) || message };
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A name on disk is bytes. Those that are not UTF-8 are read as Latin-1. */
export function decodeName(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes.toString("latin1");
  }
}

/** Never a project's own code, whether or not it has a .gitignore to say so. */
export const dependencyFolders = new Set([
  "node_modules",
  "bower_components",
  "__pycache__",
  ".venv",
  ".tox",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
]);
