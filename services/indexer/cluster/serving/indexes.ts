import { join } from "node:path";
import type { Indexes, Repository } from "#proto/repositories";
import type { SourceRecord } from "#proto/snapshots";
import { createIndex, type Served } from "../../search/index.ts";
import { keyOf, runOf, visible } from "../records.ts";
import { openCache } from "./cache.ts";
import { createFetcher, type FetcherOptions } from "./fetcher.ts";

const loadPollMs = 50;

export type SharedIndexes = Indexes & {
  /** Resolves once the records have been read, and what fits of their snapshots fetched. */
  warmed: Promise<void>;
  /** Resolves once the source's latest snapshot serves, or its files are gone. */
  follow(key: string): Promise<void>;
  close(): Promise<void>;
};

type Options = Omit<FetcherOptions, "now"> & { dataDir: string; cacheBytes: number; now?(): number };

/** An assembler's indexes. A query reads only what is on this disk, and never waits for a download. */
export function openSharedIndexes({
  dataDir,
  cacheBytes,
  now = () => performance.now(),
  ...shared
}: Options): SharedIndexes {
  const { register } = shared;
  const cache = openCache(join(dataDir, "snapshots"), cacheBytes, now);
  const fetcher = createFetcher({ ...shared, now }, cache);
  /** Hashing is too slow to repeat for each repository of each query. */
  const keys = new WeakMap<SourceRecord, string>();

  function serve(record: SourceRecord): Served {
    const key = keys.get(record) ?? keyOf(record);
    keys.set(record, key);
    const held = cache.held.get(key);
    if (held) held.usedAtMs = now();
    const isBehind = record.snapshot && record.snapshot.edition !== held?.snapshot.edition;
    if (isBehind && register.isLoaded()) void fetcher.settle(key);
    const problem = isBehind && fetcher.problemOf(key, record);
    const { id, commit, files, lines, remotes = record.url ? [record.url] : [] } = held?.snapshot ?? {};
    const repository: Repository = {
      name: record.name,
      ...(problem ? { state: "failed", problem } : runOf(record)),
      ...(held && { snapshot: id, commit, files, lines }),
      root: record.folder?.root,
      remotes,
    };
    return {
      repository,
      get snapshot() {
        const opened = held && cache.open(held);
        if (held && !opened) cache.drop(key).catch(() => {});
        return opened;
      },
    };
  }

  /** Until the records have been read, the disk says what there is. */
  function recordsOf(tenant: string): SourceRecord[] {
    if (register.isLoaded()) return register.copyOf(tenant);
    return [...cache.held.values()].map(({ record }) => record).filter((record) => record.tenant === tenant);
  }

  /** Only a new snapshot is fetched unasked, or each report of progress would bring an evicted one back. */
  const editions = new Map<string, string | undefined>();
  const stopFollowing = register.onChange((key) => {
    const record = register.copy().get(key);
    const isNew = !record || editions.get(key) !== record.snapshot?.edition;
    if (record) editions.set(key, record.snapshot?.edition);
    else editions.delete(key);
    if (register.isLoaded() && (isNew || cache.held.has(key))) void fetcher.settle(key);
  });

  let timer: NodeJS.Timeout | undefined;
  const warmed = new Promise<void>((resolve) => {
    timer = setInterval(() => register.isLoaded() && resolve(), loadPollMs).unref();
  }).then(async () => {
    clearInterval(timer);
    const all = new Set([...cache.held.keys(), ...register.copy().keys()]);
    await Promise.all([...all].map((key) => fetcher.settle(key, cache.held.has(key))));
  });

  return {
    warmed,
    of: (tenant) => createIndex(() => visible(recordsOf(tenant)).map(serve)),
    async follow(key) {
      await register.catchUp();
      await fetcher.settle(key);
    },
    async close() {
      clearInterval(timer);
      stopFollowing();
      await fetcher.close();
      cache.close();
    },
  };
}
