import {
  closeSync,
  constants,
  type Dirent,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
} from "node:fs";
import { join, resolve, sep } from "node:path";
import { TandemError } from "#proto/errors";
import { checkoutAt, findCheckout, inheritRules, readLocalExcludes, readRuleFile } from "./checkout.ts";
import { addRules, compilePatterns, enterFolder, isIgnored, type Rules } from "./ignore-rules.ts";
import { decodeName, dependencyFolders, type Entry, type Source, skipped, unreadable } from "./source.ts";

const versionControl = new Set([".git", ".hg", ".svn", ".jj"]);
const inside = (folder: Buffer, name: Buffer | string): Buffer =>
  Buffer.concat([folder, Buffer.from(sep), Buffer.from(name)]);

/** The file may have become a link or a pipe since it was listed. */
async function readPlainFile(location: Buffer): Promise<Uint8Array> {
  const file = openSync(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(file);
  } finally {
    closeSync(file);
  }
}

function describeFile(path: string, location: Buffer): Entry {
  const { size, mtimeMs, ctimeMs, ino } = lstatSync(location);
  // A second write within one tick of the file system's clock would leave the same stamp.
  const tickMs = ctimeMs % 1000 === 0 ? 2_000 : 20;
  const stamp = Math.abs(Date.now() - ctimeMs) < tickMs ? "" : `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
  return { path, bytes: size, stamp, read: () => readPlainFile(location) };
}

/** No link is followed: a target inside is met under its own path, with the rules that hold there. */
function describeLink(path: string, location: Buffer, root: string): Entry {
  const target = realpathSync.native(location) + sep;
  return skipped(path, { reason: target.startsWith(join(root, sep)) ? "link" : "outside-link" });
}

/** `root` is a real path. `avoid` is a folder that is left out if it lies inside, such as the index's own. */
export function listWorkingTree(root: string, exclude: string[], avoid: string): Source {
  const exclusions = compilePatterns(exclude);
  const entries: Entry[] = [];
  const territory: Source["territory"] = { folders: [], ignored: [] };

  function visitChild(folder: string, parent: Buffer, child: Dirent<Buffer>, rules: Rules): void {
    const name = decodeName(child.name);
    const path = folder + name + (child.isDirectory() ? "/" : "");
    const location = inside(parent, child.name);
    const absolute = location.toString();
    if (versionControl.has(name)) return;
    if (absolute === avoid || exclusions.ignores(path) || isIgnored(rules, path)) {
      if (name !== ".gitignore") territory.ignored.push(absolute);
      return;
    }
    try {
      if (child.isSymbolicLink()) entries.push(describeLink(path, location, root));
      else if (child.isFile()) entries.push(describeFile(path, location));
      else if (!child.isDirectory())
        entries.push(skipped(path, { reason: "unreadable", detail: "not a regular file" }));
      else if (dependencyFolders.has(name)) entries.push(skipped(path, { reason: "dependencies" }));
      else visitFolder(path, location, enterFolder(rules, path));
    } catch (error) {
      const isGone = (error as NodeJS.ErrnoException).code === "ENOENT";
      if (!isGone) entries.push(skipped(path, unreadable(error)));
      else if (child.isSymbolicLink())
        entries.push(skipped(path, { reason: "unreadable", detail: "a broken link" }));
    }
  }

  function visitFolder(folder: string, location: Buffer, outer: Rules): void {
    const children = readdirSync(location, { withFileTypes: true, encoding: "buffer" });
    const names = new Set(children.map(({ name }) => name.toString()));
    if (folder && names.has("pyvenv.cfg"))
      return void entries.push(skipped(folder, { reason: "dependencies" }));
    territory.folders.push(location.toString());
    const nested = folder && names.has(".git") ? checkoutAt(resolve(root, folder)) : undefined;
    let rules = nested ? addRules(outer, folder, readLocalExcludes(nested)) : outer;
    if (names.has(".gitignore"))
      rules = addRules(rules, folder, readRuleFile(inside(location, ".gitignore")));
    for (const child of children) visitChild(folder, location, child, rules);
  }

  try {
    const checkout = findCheckout(root);
    const inherited = checkout && inheritRules(checkout);
    territory.folders.push(...(inherited?.folders ?? []));
    visitFolder("", Buffer.from(root), inherited?.rules ?? []);
  } catch (cause) {
    const path = (cause as NodeJS.ErrnoException).path ?? root;
    throw new TandemError("file-unreadable", `Cannot read ${path}: ${unreadable(cause).detail}.`, { cause });
  }
  return { entries, territory, close() {} };
}
