import { lstat, readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { TandemError } from "#proto/errors";
import type { Checkout } from "../../sources/checkout.ts";
import { refusal } from "./location.ts";

const maxPointerBytes = 65_536;
/** What git never reads objects or refs from, and where links are usual. */
const unread = new Set(["hooks", "logs", "modules", "worktrees", "lfs"]);

const isWithin = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));
/** Not by `resolve`, which would cancel a `..` against a link that the system follows first. */
const from = (folder: string, path: string): string => (isAbsolute(path) ? path : folder + sep + path);
const exists = async (path: string): Promise<boolean> => Boolean(await lstat(path).catch(() => undefined));

/** The real path, as far as it exists, so that a refusal never tells whether a file elsewhere does. */
async function follow(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await follow(dirname(path)), basename(path)),
  );
}

const outside = (): TandemError =>
  refusal(
    "A file:// repository, with all that it points to, must lie in a folder that the server's operator has listed in TANDEM_REPOSITORY_ROOTS.",
  );

async function readPointer(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats || stats.isDirectory()) return undefined;
  if (!stats.isFile() || stats.size > maxPointerBytes) throw outside();
  const text = (await readFile(path, "utf8")).replace(/[\r\n]+$/, "");
  // Git would read other bytes than those that were checked.
  if (/[\0\uFFFD]/.test(text)) throw outside();
  return text;
}

function pathOf(url: URL): string {
  try {
    return fileURLToPath(url);
  } catch {
    throw refusal("The repository's URL is malformed.");
  }
}

/**
 * The repository whose top is exactly the URL's folder, once every place that git would read for it is known to lie
 * in `roots`. `indexesDir` holds other tenants' text, and is never within reach.
 */
export async function findWithinRoots(url: URL, roots: string[], indexesDir: string): Promise<Checkout> {
  const [allowed, barred] = [await Promise.all(roots.map(follow)), await follow(indexesDir)];
  const seen = new Set<string>();

  async function admit(path: string): Promise<string> {
    const real = await follow(path);
    if (isWithin(real, barred) || !allowed.some((root) => isWithin(real, root))) throw outside();
    return real;
  }

  async function admitLinks(folder: string, passed?: Set<string>): Promise<void> {
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (passed?.has(entry.name)) continue;
      if (entry.name.includes("\uFFFD") && !entry.isFile()) throw outside();
      if (entry.isSymbolicLink()) await admitLinks(await admit(path));
      else if (entry.isDirectory()) await admitLinks(path);
    }
  }

  async function admitObjects(path: string, chain: string[]): Promise<void> {
    const objects = await admit(path);
    if (chain.includes(objects)) return;
    chain.push(objects);
    await admitLinks(objects);
    for (const line of (await readPointer(join(objects, "info", "alternates")))?.split("\n") ?? []) {
      // Git unquotes such a line by rules of its own.
      if (line.startsWith('"')) throw outside();
      if (line && !line.startsWith("#")) await admitObjects(from(objects, line), chain);
    }
  }

  const top = await admit(pathOf(url));
  const marker = (await exists(join(top, ".git"))) ? await admit(join(top, ".git")) : top;
  const pointer = marker === top ? undefined : await readPointer(marker);
  const gitDir = pointer === undefined ? marker : await admit(from(top, pointer.replace(/^gitdir: /, "")));
  if (!(await exists(join(gitDir, "HEAD"))))
    throw new TandemError("not-found", "The URL's folder is not the top of a git repository.");
  await admitLinks(gitDir, unread);
  const commonDir = await admit(from(gitDir, (await readPointer(join(gitDir, "commondir"))) ?? "."));
  await admitLinks(commonDir, unread);
  await admitObjects(join(commonDir, "objects"), []);
  return { top, gitDir, commonDir, prefix: "" };
}
