import { createHash } from "node:crypto";
import { join } from "node:path";
import { TandemError } from "#proto/errors";
import { fingerprintFolder } from "./convert/fingerprint.ts";
import { checkGguf } from "./gguf/check.ts";
import { readManifest } from "./manifest.ts";
import type { FolderSource, HubSource } from "./spec.ts";

export type LocalModel = { name: string; path: string; bytes: number };

/** `folder` only ever holds a whole model. Everything unfinished is under `workFolder`, which is also the lock. */
export type Shelf = { folder: string; workFolder: string };

export function shelfNamed(directory: string, entry: string): Shelf {
  return { folder: join(directory, entry), workFolder: join(directory, ".unfinished", entry) };
}

export function shelfFor(directory: string, source: HubSource | FolderSource): Shelf {
  const hash = createHash("sha256").update(source.id).digest("hex").slice(0, 8);
  return shelfNamed(directory, `${source.name.replace(/^\.|[^\w.-]/g, "_").slice(0, 80)}-${hash}`);
}

/** The stored copy if it is current and whole, and otherwise what is wrong with it, if there is one. */
export async function inspectShelf(
  shelf: Shelf,
  source: HubSource | FolderSource,
): Promise<{ model?: LocalModel; damage?: TandemError }> {
  const manifest = await readManifest(shelf.folder);
  if (!manifest) return {};
  if (source.kind === "folder" && manifest.revision !== (await fingerprintFolder(source.path))) return {};
  try {
    return { model: { name: manifest.name, ...checkGguf(join(shelf.folder, manifest.file)) } };
  } catch (error) {
    if (error instanceof TandemError && error.code !== "file-unreadable") return { damage: error };
    throw error;
  }
}
