import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { TandemError } from "#proto/errors";
import { convert } from "../convert/conversion.ts";
import { fingerprintFolder } from "../convert/fingerprint.ts";
import { checkGguf } from "../gguf/check.ts";
import { splitParts } from "../gguf/split.ts";
import { fetchModel } from "../hub/fetching.ts";
import { type HubOptions, Repository } from "../hub/repository.ts";
import { writeManifest } from "../manifest.ts";
import type { LocalModel, Shelf } from "../shelf.ts";
import type { FolderSource, HubSource } from "../spec.ts";

const downloadsName = "downloads";
const everything = { recursive: true, force: true };

/** Builds the model in a folder of its own and renames that into place. The caller holds the shelf's lock. */
export async function install(
  source: HubSource | FolderSource,
  shelf: Shelf,
  options: HubOptions,
  signal: AbortSignal,
): Promise<LocalModel> {
  const { name } = source;
  const downloads = join(shelf.workFolder, downloadsName);
  const staging = join(shelf.workFolder, randomUUID());

  const convertFrom = async (folder: string): Promise<string> => {
    const file = `${name.replace(/[^\w.-]/g, "_")}-q8_0.gguf`;
    await convert(
      { folder, name, output: join(staging, file) },
      (doneBytes, totalBytes) =>
        options.onProgress?.({ label: name, phase: "converting", doneBytes, totalBytes }),
      signal,
    );
    return file;
  };
  const build = async (): Promise<{ file: string; revision: string }> => {
    // The fingerprint comes first, so that a folder that changes meanwhile is converted again next time.
    if (source.kind === "folder") {
      return { revision: await fingerprintFolder(source.path), file: await convertFrom(source.path) };
    }
    const repository = new Repository(source, options);
    await mkdir(downloads, { recursive: true });
    const gguf = await fetchModel(source, repository, downloads, signal);
    for (const part of gguf ? splitParts(gguf) : []) await rename(join(downloads, part), join(staging, part));
    return { revision: repository.revision, file: gguf ?? (await convertFrom(downloads)) };
  };

  try {
    await mkdir(shelf.workFolder, { recursive: true });
    for (const entry of await readdir(shelf.workFolder)) {
      if (entry !== downloadsName) await rm(join(shelf.workFolder, entry), everything);
    }
    await mkdir(staging);
    const { file, revision } = await build();
    const { bytes } = checkGguf(join(staging, file));
    await writeManifest(staging, { source: source.id, name, file, bytes, revision });
    signal.throwIfAborted();
    await rm(shelf.folder, everything);
    await rename(staging, shelf.folder);
    await rm(shelf.workFolder, everything);
    return { name, path: join(shelf.folder, file), bytes };
  } catch (cause) {
    // Downloads are kept for the next try, unless the model itself is at fault.
    const unusable = cause instanceof TandemError && cause.code.startsWith("model-");
    await rm(unusable && !signal.aborted ? shelf.workFolder : staging, everything);
    for (const ifEmpty of [downloads, shelf.workFolder]) await rmdir(ifEmpty).catch(() => {});
    if (!unusable) throw cause;
    const message = cause.message
      .replaceAll(downloads, source.id)
      .replaceAll(staging, source.id.replace(/\/[^/]+\.gguf$/i, ""));
    throw new TandemError(cause.code, message, { cause });
  }
}
