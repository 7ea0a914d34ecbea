import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { localCaller } from "#proto/caller";
import { TandemError } from "#proto/errors";
import { addFolders, type Catalog, type Listing, openCatalog } from "#services/indexer/catalog";
import { loadSettings } from "../settings/load.ts";
import { suggest } from "../settings/spelling.ts";
import { warn } from "../terminal/output.ts";
import type { Flags } from "./flags.ts";

/** `all` also has the folders that were indexed for `--repo`, so that their indexes can be seen and removed. */
export type Known = { catalog: Catalog; exclude: string[]; registered: Listing[]; all: Listing[] };

export function openKnown(flags: Flags): Known {
  const { dataDir, exclude } = loadSettings(flags);
  const catalog = openCatalog(dataDir, localCaller.tenant);
  const { registered, problems } = catalog.read();
  for (const problem of problems) warn(problem);
  return { catalog, exclude, registered, all: addFolders(registered, catalog.stored()) };
}

export const noneYet = 'No repository is indexed yet. "tandem repos add DIR" adds one.';

export function findListing({ all }: Known, nameOrFolder: string): Listing {
  const root = existsSync(nameOrFolder) ? realpathSync.native(nameOrFolder) : resolve(nameOrFolder);
  const named = all.find(({ name }) => name === nameOrFolder);
  const [found, another] = named ? [named] : all.filter((listing) => listing.root === root);
  if (found && !another) return found;
  if (found && another)
    throw new TandemError(
      "invalid-setting",
      `${root} is both "${found.name}" and "${another.name}". Give the name.`,
    );
  const names = all.map(({ name }) => name);
  const hint =
    all.length === 0 ? ` ${noneYet}` : suggest(nameOrFolder, names) || ' "tandem repos list" shows them.';
  throw new TandemError("not-found", `There is no repository "${nameOrFolder}".${hint}`);
}

export const selectListings = (known: Known, names: string[]): Listing[] =>
  names.length === 0 ? known.all : [...new Set(names.map((name) => findListing(known, name)))];

/** A repository's names and text may hold line breaks, or codes that a terminal would act on. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\t]/gu, (code) => `\\x${code.charCodeAt(0).toString(16).padStart(2, "0")}`);
