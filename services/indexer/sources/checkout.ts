import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { addRules, enterFolder, isIgnored, type Rules, rebaseRules } from "./ignore-rules.ts";

/** `commonDir` differs from `gitDir` in a linked working tree. `prefix` leads from `top` to the folder asked about. */
export type Checkout = { top: string; gitDir: string; commonDir: string; prefix: string };

/** Like git, this follows no link. An unreadable file throws, since what it would hide must not be indexed. */
export function readRuleFile(path: string | Buffer): Buffer | undefined {
  try {
    return lstatSync(path).isFile() ? readFileSync(path) : undefined;
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** The checkout whose top is exactly this folder. */
export function checkoutAt(top: string): Checkout | undefined {
  const marker = join(top, ".git");
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const pointer = stats.isFile() ? /^gitdir: (.*)/.exec(readFileSync(marker, "utf8"))?.[1] : undefined;
  const gitDir = pointer ? resolve(top, pointer) : marker;
  const commonDir = resolve(gitDir, readRuleFile(join(gitDir, "commondir"))?.toString().trim() ?? ".");
  return { top, gitDir, commonDir, prefix: "" };
}

export function findCheckout(folder: string): Checkout | undefined {
  if (["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name))))
    return { top: folder, gitDir: folder, commonDir: folder, prefix: "" };
  for (let top = folder; ; top = dirname(top)) {
    const checkout = checkoutAt(top);
    if (checkout)
      return { ...checkout, prefix: top === folder ? "" : `${relative(top, folder).replaceAll(sep, "/")}/` };
    if (top === dirname(top)) return undefined;
  }
}

export const readLocalExcludes = ({ commonDir }: Checkout): Buffer | undefined =>
  readRuleFile(join(commonDir, "info", "exclude"));

/**
 * What the checkout round a folder says about the folder's contents. Undefined when it ignores the folder itself:
 * one that is asked for all the same, such as an installed package, is no part of that checkout.
 */
export function inheritRules(checkout: Checkout): { rules: Rules; folders: string[] } | undefined {
  let rules = addRules([], "", readLocalExcludes(checkout));
  let folder = "";
  const folders = [join(checkout.commonDir, "info")];
  for (const name of checkout.prefix.split("/").slice(0, -1)) {
    folders.push(resolve(checkout.top, folder));
    rules = addRules(rules, folder, readRuleFile(join(checkout.top, folder, ".gitignore")));
    folder += `${name}/`;
    if (isIgnored(rules, folder)) return undefined;
    rules = enterFolder(rules, folder);
  }
  return { rules: rebaseRules(rules, folder), folders };
}
