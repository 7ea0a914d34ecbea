import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { TandemError } from "#proto/errors";
import { checkGguf } from "./gguf/check.ts";
import { type InstallOptions, installInChild } from "./installation/process.ts";
import { readManifest } from "./manifest.ts";
import { inspectShelf, type LocalModel, type Shelf, shelfFor, shelfNamed } from "./shelf.ts";
import { resolveSpec } from "./spec.ts";
import { explainDiskFault } from "./transfer/disk.ts";
import { withLock } from "./transfer/lock.ts";

export type { LocalModel };
/** `source` is the `hf:` name or the folder that it came from. */
export type StoredModel = LocalModel & { source: string };
export type ModelStoreOptions = InstallOptions & { directory: string };

export type ModelStore = {
  /** A checked GGUF file for the spec, fetched and converted first if need be. */
  ensure(spec: string, signal?: AbortSignal): Promise<LocalModel>;
  /** What `ensure` would return without any work, or undefined. It writes nothing and uses no network. */
  find(spec: string): Promise<LocalModel | undefined>;
  list(): Promise<StoredModel[]>;
  /** Takes a listed name or source, or the `hf:` name of an unfinished download. Never touches the user's own files. */
  remove(name: string): Promise<void>;
};

export function openModelStore(options: ModelStoreOptions): ModelStore {
  const directory = resolve(options.directory);
  const explained = <T>(pending: Promise<T>): Promise<T> =>
    pending.catch((error) => Promise.reject(explainDiskFault(error, directory)));

  async function ensure(spec: string, signal?: AbortSignal): Promise<LocalModel> {
    const source = await resolveSpec(spec);
    if (source.kind === "gguf") return { name: source.name, ...checkGguf(source.path) };
    const shelf = shelfFor(directory, source);
    const { model, damage } = await inspectShelf(shelf, source);
    if (model) return model;

    const onWait = (): void =>
      options.onProgress?.({ label: source.name, phase: "waiting", doneBytes: 0, totalBytes: 0 });
    try {
      return await withLock(
        shelf.workFolder,
        { signal, onWait },
        async (held) =>
          (await inspectShelf(shelf, source)).model ?? installInChild(source, shelf, options, held),
      );
    } catch (cause) {
      if (!damage || !(cause instanceof TandemError)) throw cause;
      throw new TandemError(cause.code, `${damage.message} Replacing it failed: ${cause.message}`, { cause });
    }
  }

  async function find(spec: string): Promise<LocalModel | undefined> {
    const source = await resolveSpec(spec).catch((error: TandemError) => {
      if (error.code !== "model-missing") throw error;
    });
    if (!source) return undefined;
    if (source.kind === "gguf") return { name: source.name, ...checkGguf(source.path) };
    return (await inspectShelf(shelfFor(directory, source), source)).model;
  }

  async function stock(): Promise<{ shelf: Shelf; model: StoredModel }[]> {
    const found = [];
    for (const entry of existsSync(directory) ? (await readdir(directory)).sort() : []) {
      const shelf = shelfNamed(directory, entry);
      // A shared folder may hold a newer release's models, or another user's.
      const manifest = await readManifest(shelf.folder).catch(() => undefined);
      if (!manifest) continue;
      const { name, source, bytes, file } = manifest;
      found.push({ shelf, model: { name, path: join(shelf.folder, file), bytes, source } });
    }
    return found;
  }

  async function remove(name: string): Promise<void> {
    const matches = (await stock()).filter(({ model }) => model.name === name || model.source === name);
    if (matches.length > 1) {
      const sources = matches.map(({ model }) => model.source).join(", ");
      throw new TandemError(
        "invalid-setting",
        `Several models are named ${name}; give one source: ${sources}.`,
      );
    }
    const source = await resolveSpec(name).catch(() => undefined);
    const shelf =
      matches[0]?.shelf ?? (source && source.kind !== "gguf" ? shelfFor(directory, source) : undefined);
    if (!shelf || ![shelf.folder, shelf.workFolder].some(existsSync)) {
      throw new TandemError("model-missing", `There is no stored model named ${name} in ${directory}.`);
    }
    const onWait = (): void =>
      options.onProgress?.({ label: name, phase: "waiting", doneBytes: 0, totalBytes: 0 });
    await withLock(shelf.workFolder, { onWait }, async () => {
      // Throws for a newer release's model, which is not ours to delete.
      await readManifest(shelf.folder);
      for (const folder of [shelf.folder, shelf.workFolder])
        await rm(folder, { recursive: true, force: true });
    });
  }

  return {
    ensure: (spec, signal) => explained(ensure(spec, signal)),
    find: (spec) => explained(find(spec)),
    list: async () => (await explained(stock())).map(({ model }) => model),
    remove: (name) => explained(remove(name)),
  };
}
