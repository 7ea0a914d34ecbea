import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { TandemError } from "#proto/errors";
import type { OnProgress } from "../models/progress.ts";
import { requireSpace } from "../models/transfer/disk.ts";
import { download } from "../models/transfer/download.ts";
import { withLock } from "../models/transfer/lock.ts";
import { sizeOf } from "../models/transfer/partial.ts";
import { type LibraryPackage, release, scope } from "./packages.ts";

export type Unpacking = {
  directory: string;
  /** Asked only when there is something to fetch. */
  registryUrl: () => Promise<string>;
  onProgress?: OnProgress | undefined;
};

/** The most that any of the pinned packages grows by when unpacked. */
const expansion = 3.3;
const everything = { recursive: true, force: true };

/** Returns the folder of the package's libraries, which exists only once they are all there. */
export async function ensurePackage(
  item: LibraryPackage,
  options: Unpacking,
  signal?: AbortSignal,
): Promise<string> {
  const entry = `${item.name}-${release}`;
  const folder = join(options.directory, entry);
  if (existsSync(folder)) return folder;

  const workFolder = join(options.directory, ".unfinished", entry);
  const label = `${scope}/${item.name}`;
  const report = (phase: "waiting" | "downloading" | "unpacking", doneBytes = 0, totalBytes = 0): void =>
    options.onProgress?.({ label, phase, doneBytes, totalBytes });

  await withLock(workFolder, { signal, onWait: () => report("waiting") }, async (held) => {
    if (existsSync(folder)) return;
    await mkdir(workFolder, { recursive: true });
    const archiveName = `${entry}.tgz`;
    for (const name of await readdir(workFolder)) {
      if (!name.startsWith(archiveName)) await rm(join(workFolder, name), everything);
    }
    const archive = join(workFolder, archiveName);
    const hex = Buffer.from(item.integrity.replace("sha512-", ""), "base64").toString("hex");
    await download(
      {
        url: `${await options.registryUrl()}/${label}/-/${archiveName}`,
        destination: archive,
        checksum: { algorithm: "sha512", hex },
        onBytes: (doneBytes, totalBytes) => report("downloading", doneBytes, totalBytes),
      },
      held,
    );

    const bytes = await sizeOf(archive);
    await requireSpace(workFolder, bytes * expansion, `unpacking ${label}`);
    const staging = join(workFolder, randomUUID());
    await mkdir(staging);
    report("unpacking", 0, bytes);
    const { extract } = await import("tar");
    // Without `strict`, a failed write is only a warning, and would leave a short library.
    await extract({
      file: archive,
      cwd: staging,
      strip: 1,
      strict: true,
      preserveOwner: false,
      maxReadSize: 1 << 20,
    });
    report("unpacking", bytes, bytes);
    held.throwIfAborted();
    if (!existsSync(join(staging, item.folder))) {
      throw new TandemError("engine-unavailable", `${label} has no folder ${item.folder}.`);
    }
    await rename(join(staging, item.folder), folder);
    await rm(workFolder, everything);
  });
  return folder;
}
