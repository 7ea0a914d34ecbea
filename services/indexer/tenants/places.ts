import { createHash } from "node:crypto";
import { readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { SourceRef } from "#proto/indexing";

export const digestOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 16);
const folderName = (id: string): string => (/^[a-z\d-]{1,64}$/.test(id) ? id : `_${digestOf(id)}`);

export const indexesDirOf = (dataDir: string): string => resolve(dataDir, "indexes");
export const tenantDirOf = (dataDir: string, tenant: string): string =>
  join(indexesDirOf(dataDir), folderName(tenant));
export const sourcesDirOf = (dataDir: string, tenant: string): string =>
  join(tenantDirOf(dataDir, tenant), "git");

/** Holds all that there is of one source, so that deleting it leaves nothing. */
export const sourceDirOf = (dataDir: string, { tenant, source }: SourceRef): string =>
  join(sourcesDirOf(dataDir, tenant), folderName(source));

export const foldersIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).map((name) => join(folder, name));

/** Another process may still be writing there. */
export const deleteFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 5 });
