import { existsSync, realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { isSecretPath } from "#proto/secrets";
import { readRemote } from "./remote.ts";

export type Location = {
  /** From `root` where there is one. Undefined for a buffer that has no file. */
  path: string | undefined;
  /** The checkout or workspace folder that holds it. */
  root: string | undefined;
  secret: boolean;
};

/** Decoded, with a drive letter in one case: editors spell the same file differently. */
function pathOf(uri: string): string {
  const escaped = /^[a-z][\w+.-]*:(?:\/\/[^/]*)?([^?#]*)/i.exec(uri)?.[1] ?? uri;
  return escaped
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString())
    .replace(/^\/[a-z]:/i, (drive) => drive.toLowerCase());
}

function localFileOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

function linksToSecret(file: string): boolean {
  try {
    return isSecretPath(realpathSync(file));
  } catch {
    return false;
  }
}

/** The checkout round a file, and how many folders up it is. `.git` is a file in a worktree or a submodule. */
function findCheckout(file: string): { folder: string; depth: number } | undefined {
  for (let folder = dirname(file), depth = 1; folder !== dirname(folder); folder = dirname(folder), depth++) {
    if (existsSync(join(folder, ".git"))) return { folder, depth };
  }
  return undefined;
}

/** Says where documents are, in the terms of the server's index and of a tenant's excluded paths. */
export class Workspace {
  readonly #folders = new Set<string>();
  readonly #locations = new Map<string, Location>();
  readonly #remotes = new Map<string, Promise<string | undefined>>();

  changeFolders(added: string[], removed: string[] = []): void {
    for (const uri of removed) this.#folders.delete(pathOf(uri).replace(/\/+$/, ""));
    for (const uri of added) this.#folders.add(pathOf(uri).replace(/\/+$/, ""));
    this.#locations.clear();
  }

  locate(uri: string): Location {
    const location = this.#locations.get(uri) ?? this.#find(uri);
    this.#locations.set(uri, location);
    return location;
  }

  forget(uri: string): void {
    this.#locations.delete(uri);
  }

  /** What selects the indexed repository: the checkout's remote, or else the folder's name. */
  async repositoryOf({ root }: Location): Promise<string | undefined> {
    return root && ((await this.#remotes.get(root)) || posix.basename(root));
  }

  #find(uri: string): Location {
    const path = pathOf(uri);
    const file = localFileOf(uri);
    const secret = isSecretPath(uri) || (file !== undefined && linksToSecret(file));
    // VS Code says `untitled:Untitled-1`, and Neovim `file://`.
    if (!path.startsWith("/") || path.endsWith("/")) return { path: undefined, root: undefined, secret };

    const checkout = file === undefined ? undefined : findCheckout(file);
    const root = checkout ? path.split("/").slice(0, -checkout.depth).join("/") : this.#innermostFolder(path);
    if (!root) return { path, root: undefined, secret };
    if (checkout && !this.#remotes.has(root)) this.#remotes.set(root, readRemote(checkout.folder));
    return { path: path.slice(root.length + 1), root, secret };
  }

  #innermostFolder(path: string): string | undefined {
    const holders = [...this.#folders].filter((folder) => path.startsWith(`${folder}/`));
    return holders.sort((a, b) => b.length - a.length)[0];
  }
}
