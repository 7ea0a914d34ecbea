import { existsSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { TandemError } from "#proto/errors";
import type { Exclusions } from "#proto/indexing";
import type { Job } from "./job/messages.ts";
import { unreadable } from "./sources/source.ts";
import { readJsonFile, writeJsonFile } from "./store/json-file.ts";
import { withStoreLock } from "./store/lock.ts";
import { readManifest } from "./store/manifest.ts";
import { digestOf, indexesDirOf, tenantDirOf } from "./tenants/places.ts";

const Registration = z.object({
  format: z.literal(1),
  name: z.string(),
  root: z.string(),
  ref: z.string().optional(),
  exclude: z.array(z.string()),
  /** Of the last run by hand. Its change tells a running server to look again. */
  indexedAt: z.string().optional(),
});

/** A copy of the tenant's exclusions, so that they hold from a server's start and in commands that open no database. */
const Policy = z.object({
  format: z.literal(1),
  excludedPaths: z.array(z.string()),
  excludedLanguages: z.array(z.string()),
});

/** What to index, and under which name. */
export type Listing = Omit<z.infer<typeof Registration>, "format">;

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
  const [indexesDir, tenantDir] = [indexesDirOf(dataDir), tenantDirOf(dataDir, tenant)];
  const policyFile = join(tenantDir, "policy.json");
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

    keepPolicy({ excludedPaths, excludedLanguages }: Exclusions): void {
      if (excludedPaths.length + excludedLanguages.length === 0) rmSync(policyFile, { force: true });
      else writeJsonFile(policyFile, { format: 1, excludedPaths, excludedLanguages });
    },

    /** Waits for a run under way. */
    deleteStore: (listing: Listing): Promise<void> =>
      withStoreLock(storeOf(listing), async () => rmSync(storeOf(listing), { recursive: true, force: true })),

    /** `exclude` comes last, so that a repository's own negations cannot undo it. */
    jobFor(listing: Listing, exclude: string[]): Job {
      const { root, ref } = listing;
      const { excludedPaths = [], excludedLanguages } = readJsonFile(policyFile, Policy) ?? {};
      return {
        storeDir: storeOf(listing),
        indexesDir,
        root,
        ref,
        exclude: [
          ...listing.exclude.filter((pattern) => !exclude.includes(pattern)),
          ...excludedPaths,
          ...exclude,
        ],
        excludeLanguages: excludedLanguages,
      };
    },
  };
}

export type Catalog = ReturnType<typeof openCatalog>;
