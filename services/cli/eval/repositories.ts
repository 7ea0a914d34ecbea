import { realpathSync } from "node:fs";
import { localCaller } from "#proto/caller";
import { TandemError } from "#proto/errors";
import { screenBytes } from "#services/indexer/content/screening";
import { type Indexer, startIndexer } from "#services/indexer/indexer";
import { screenEntries } from "#services/indexer/job/reading";
import { listWorkingTree } from "#services/indexer/sources/working-tree";
import type { Repository } from "#services/planner/eval/cases/repository";
import { say } from "../terminal/output.ts";

/** The files that the indexer reads, as it reads them. It has already reported those that cannot be read. */
async function readFiles(
  root: string,
  exclude: string[],
  outputFolder: string,
): Promise<Repository["files"]> {
  const source = listWorkingTree(root, exclude, realpathSync(outputFolder));
  const files: Repository["files"] = [];
  for (const entry of screenEntries(source.entries)) {
    const bytes = "skip" in entry ? undefined : await entry.read().catch(() => undefined);
    const text = bytes && screenBytes(entry.path, bytes);
    if (typeof text === "string") files.push({ path: entry.path, text });
  }
  source.close();
  return files;
}

/** The index is the run's own, in its folder, so that the repositories registered for serving stay out of it. */
export async function openRepositories(
  directories: string[],
  exclude: string[],
  outputFolder: string,
  signal: AbortSignal,
): Promise<{ repositories: Repository[]; indexer: Indexer }> {
  const indexer = await startIndexer(
    { dataDir: outputFolder, directories, exclude, watch: false },
    say,
    signal,
  );
  try {
    await indexer.settled();
    signal.throwIfAborted();
    const repositories: Repository[] = [];
    for (const { name, root, state, problem } of await indexer.of(localCaller.tenant).repositories()) {
      if (state !== "ready" || !root)
        throw new TandemError(
          "file-unreadable",
          `The repository ${name} was not indexed. ${problem ?? ""}`.trim(),
        );
      repositories.push({ name, files: await readFiles(root, exclude, outputFolder) });
    }
    return { repositories, indexer };
  } catch (error) {
    await indexer.close();
    throw error;
  }
}
