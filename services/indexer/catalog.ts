import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { TandemError } from "#proto/errors";
import type { Job } from "./job/messages.ts";
import { unreadable } from "./sources/source.ts";
import { readJsonFile, writeJsonFile } from "./store/json-file.ts";
import { withStoreLock } from "./store/lock.ts";
import { readManifest } from "./store/manifest.ts";

const Registration = z.object({
  format: z.literal(1),
  name: z.string(),
  root: z.string(),
  ref: z.string().optional(),
  exclude: z.array(z.string()),
  /** Of the last run by hand. Its change tells a running server to look again. */
  indexedAt: z.string().optional(),
});

/** What to index, and under which name. */
export type Listing = Omit<z.infer<typeof Registration>, "format">;

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

/** The real path of a folder that a user named. */
export function resolveFolder(directory: string): string {
  try {
    if (statSync(directory).isDirectory()) return realpathSync.native(directory);
  } catch (cause) {
    const message = `The repository ${directory} cannot be read: ${unreadable(cause).detail}.`;
    throw new TandemError("file-unreadable", message, { cause });
  }
  throw new TandemError("file-unreadable", `The repository ${directory} is a file. Give its folder.`);
}

/** Adds the folders that are not listed yet, each under its own name, numbered if that is taken. */
export function addFolders(
  listed: Listing[],
  folders: (Pick<Listing, "root" | "ref"> & Partial<Listing>)[],
): Listing[] {
  const all = [...listed];
  for (const { root, ref, exclude = [] } of folders) {
    if (all.some((other) => other.root === root && other.ref === ref)) continue;
    const base = basename(root) || "root";
    let name = base;
    for (let count = 2; all.some((other) => other.name === name); count++) name = `${base}-${count}`;
    all.push({ name, root, ref, exclude });
  }
  return all;
}

/** One tenant's registrations and stores. Names reach the disk only as digests, so any text is a safe name. */
export function openCatalog(dataDir: string, tenant: string) {
  const indexesDir = resolve(dataDir, "indexes");
  const tenantDir = join(indexesDir, /^[a-z\d-]{1,64}$/.test(tenant) ? tenant : `_${digestOf(tenant)}`);
  const [registeredDir, storesDir] = [join(tenantDir, "registered"), join(tenantDir, "stores")];
  const fileOf = (name: string): string => join(registeredDir, `${digestOf(name)}.json`);
  const storeOf = ({ root, ref = "" }: Listing): string => join(storesDir, digestOf(`${root}\0${ref}`));

  return {
    storeOf,

    /** `problems` has a sentence for each registration that cannot be read. */
    read(): { registered: Listing[]; problems: string[] } {
      const files = namesIn(registeredDir).filter((name) => name.endsWith(".json"));
      const [registered, problems]: [Listing[], string[]] = [[], []];
      for (const file of files.map((name) => join(registeredDir, name))) {
        const registration = readJsonFile(file, Registration);
        if (registration) registered.push(registration);
        else if (existsSync(file))
          problems.push(
            `${file} is damaged or from a newer Tandem. Delete it, and add its repository again.`,
          );
      }
      return { registered: registered.sort((a, b) => a.name.localeCompare(b.name, "en")), problems };
    },

    /** Everything that has a snapshot, registered or not. */
    stored: () => namesIn(storesDir).flatMap((name) => readManifest(join(storesDir, name)) ?? []),

    register(listing: Listing): void {
      writeJsonFile(fileOf(listing.name), { ...listing, format: 1, indexedAt: new Date().toISOString() });
    },

    unregister: (name: string): void => rmSync(fileOf(name), { force: true }),

    /** Waits for a run under way. */
    deleteStore: (listing: Listing): Promise<void> =>
      withStoreLock(storeOf(listing), async () => rmSync(storeOf(listing), { recursive: true, force: true })),

    /** `exclude` comes last, so that a repository's own negations cannot undo it. */
    jobFor(listing: Listing, exclude: string[]): Job {
      const { root, ref } = listing;
      return {
        storeDir: storeOf(listing),
        indexesDir,
        root,
        ref,
        exclude: [...listing.exclude.filter((pattern) => !exclude.includes(pattern)), ...exclude],
      };
    },
  };
}

export type Catalog = ReturnType<typeof openCatalog>;
