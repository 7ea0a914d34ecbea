import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import type { IndexJob } from "#proto/indexing";
import { type IndexerOptions, startIndexer } from "../indexer.ts";
import { pathsWith, tree } from "./trees.ts";

export const jobFor = (url: string, own: Partial<IndexJob> = {}): IndexJob => ({
  tenant: "one",
  source: "first",
  name: "shop",
  url,
  excludedPaths: [],
  excludedLanguages: [],
  indexMb: null,
  reach: { roots: [], hosts: ["127.0.0.1"] },
  isUrgent: true,
  occasion: { id: randomUUID(), revision: 1 },
  ...own,
});

/** No name is ever looked up in DNS. */
export async function startTestIndexer({ dataDir = tree(), sources, ...rest }: Partial<IndexerOptions> = {}) {
  const options = { dataDir, directories: [], exclude: [], watch: false, ...rest };
  const indexer = await startIndexer(
    { ...options, sources: { resolve: async () => [], ...sources } },
    () => {},
    new AbortController().signal,
  );
  onTestFinished(indexer.close);
  const found = async (tenant = "one"): Promise<string[]> =>
    (await pathsWith(indexer.of(tenant), "marker")).sort();
  return { ...indexer, ...indexer.indexing, dataDir, found };
}
