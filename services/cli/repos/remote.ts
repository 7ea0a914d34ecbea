import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { RepositoryList, TenantRepository } from "#proto/admin/repositories";
import { defaultTenant } from "#proto/caller";
import { TandemError } from "#proto/errors";
import { count } from "#services/indexer/status";
import { withAdminClient } from "../admin/client.ts";
import { loadSettings } from "../settings/load.ts";
import { print, printJson } from "../terminal/output.ts";
import { readTextFile } from "../text-file.ts";
import type { Flags } from "./flags.ts";
import { printable } from "./selection.ts";

const pathOf = ({ tenant = defaultTenant }: Flags, name?: string): string =>
  `/tenants/${encodeURIComponent(tenant)}/repositories${name === undefined ? "" : `/${encodeURIComponent(name)}`}`;

/** A server's folders are left out when they are listed from the disk instead. No database is made just to look. */
export async function listRemote(flags: Flags, withFolders: boolean): Promise<TenantRepository[]> {
  const { dataDir, databaseUrl } = loadSettings(flags);
  if (!withFolders && !databaseUrl && !existsSync(join(dataDir, "tandem.db"))) return [];
  const { repositories } = await withAdminClient(flags, (call) => call<RepositoryList>("GET", pathOf(flags)));
  return repositories.filter(({ url }) => withFolders || url !== null);
}

export function rowOf({
  name,
  state,
  files,
  lines,
  url,
  branch,
  commit,
  problem,
}: TenantRepository): string[] {
  const place = `${url ?? "a folder of the server"}${branch ? ` at ${branch}` : ""}${commit ? ` (${commit.slice(0, 10)})` : ""}`;
  const size = files === undefined ? "" : `${count(files, "file")}, ${count(lines ?? 0, "line")}`;
  return [name, state, size, place, problem ?? ""].map(printable);
}

/** The last part of the path, which holds no credentials. */
function nameOf(url: string): string {
  const path = URL.canParse(url) ? new URL(url).pathname : "";
  const name =
    path
      .replace(/(?:\/?\.git)?\/*$/, "")
      .split("/")
      .at(-1) || "repository";
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

const readSecret = (file: string | undefined): string | undefined =>
  file === undefined ? undefined : (file === "-" ? readFileSync(0, "utf8") : readTextFile(file)).trim();

export async function addRemote(url: string, flags: Flags): Promise<void> {
  if (flags.commit !== undefined || flags.exclude)
    throw new TandemError(
      "invalid-setting",
      "--commit and --exclude are for folders. A URL takes --branch, and its tenant's excludedPaths.",
    );
  const { branch, every: refreshMinutes, name = nameOf(url) } = flags;
  const source = {
    url,
    branch,
    refreshMinutes,
    token: readSecret(flags.tokenFile),
    webhookSecret: readSecret(flags.webhookSecretFile),
  };
  const added = await withAdminClient(flags, async (call) => {
    const { repositories } = await call<RepositoryList>("GET", pathOf(flags));
    const taken = repositories.find((other) => other.name === name)?.url;
    const pathIn = (text: string): string =>
      URL.canParse(text) ? new URL(text).host + new URL(text).pathname : text;
    // Two projects may end in one word, and neither should replace the other unasked.
    if (flags.name === undefined && taken && pathIn(taken) !== pathIn(url))
      throw new TandemError("conflict", `The name "${name}" is taken by ${taken}. Give one with --name.`);
    return call<TenantRepository>("PUT", pathOf(flags, name), source);
  });
  if (flags.json) return printJson(added);
  print(`Queued ${printable(name)}. The server fetches it, and "tandem repos list" shows its state.`);
  print(`Webhook path: ${added.webhookPath}`);
  if (added.webhookSecret) print(`Webhook secret, shown once: ${added.webhookSecret}`);
}

export async function refreshRemote(names: string[], flags: Flags): Promise<TenantRepository[]> {
  if (names.length === 0) return [];
  return withAdminClient(flags, async (call) => {
    const queued: TenantRepository[] = [];
    for (const name of names) {
      queued.push(await call<TenantRepository>("POST", `${pathOf(flags, name)}/refresh`));
      if (!flags.json) print(`Queued ${printable(name)}.`);
    }
    return queued;
  });
}

export const removeRemote = (name: string, flags: Flags): Promise<unknown> =>
  withAdminClient(flags, (call) => call("DELETE", pathOf(flags, name)));
