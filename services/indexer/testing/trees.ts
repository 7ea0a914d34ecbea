import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Index } from "#proto/repositories";
import { openCatalog } from "../catalog.ts";
import { runJob } from "../job/job.ts";
import { createIndex } from "../search/index.ts";
import { describeRepository } from "../status.ts";
import { listSkipped, openSnapshot } from "../store/snapshot.ts";

export type Files = Record<string, string | Uint8Array>;

export function write(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** A folder of these files that lasts until the end of the running test. */
export function tree(files: Files = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tandem-index-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export function git(cwd: string, ...args: string[]): string {
  const settings = [
    "user.name=Test",
    "user.email=test@example.com",
    "commit.gpgsign=false",
    "init.defaultBranch=main",
  ];
  const options = settings.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...options, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Commits everything, ignored files too. */
export function commit(root: string): string {
  git(root, "init");
  git(root, "add", "--all", "--force");
  git(root, "commit", "--message", "Change");
  return git(root, "rev-parse", "HEAD");
}

/** Runs one job in this process, and opens its snapshot as the repository `r`. */
export async function indexed(
  root: string,
  options: { dataDir?: string; ref?: string; exclude?: string[] } = {},
) {
  const listing = { name: "r", root, ref: options.ref, exclude: [] };
  const job = openCatalog(options.dataDir ?? tree(), "default").jobFor(listing, options.exclude ?? []);
  const result = await runJob(job);
  const snapshot = openSnapshot(job.storeDir);
  if (!snapshot) throw new Error("The job left no snapshot");
  onTestFinished(snapshot.close);
  const repository = describeRepository(listing, snapshot.manifest, { state: "ready" });
  const files = snapshot.segments.flatMap((segment) => segment.files());
  return {
    ...result,
    job,
    index: createIndex(() => [{ repository, snapshot }]),
    paths: files.flatMap(({ path, reason }) => (reason ? [] : path)).sort(),
    skipped: Object.fromEntries(listSkipped(snapshot).map(({ path, reason }) => [path, reason])),
  };
}

/** Searches all repositories for names of equal weight. */
export async function search(index: Index, ...names: string[]) {
  const repositories = (await index.repositories()).map(({ name }) => name);
  return index.search({ repositories, identifiers: names.map((name) => ({ name, weight: 1 })), limit: 20 });
}

export const pathsWith = async (index: Index, ...names: string[]): Promise<string[]> =>
  (await search(index, ...names)).map(({ path }) => path);

/** The files under a folder whose bytes hold the text. */
export const filesHolding = (folder: string, text: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => statSync(join(folder, name)).isFile() && readFileSync(join(folder, name)).includes(text),
  );
