import type { SourceRef } from "#proto/indexing";
import type { SourceRecord } from "#proto/snapshots";
import { formatVersion } from "../../store/format.ts";
import { keyOf, type Shared } from "../records.ts";

const recheckMs = 5_000;

type Options = Shared & {
  exclude: string[];
  isAwaited(key: string): boolean;
  remove(source: SourceRef): Promise<void>;
};

/** Holds the records to the database's list of sources, which other controls change too. */
export function createKeeping({ register, exclude, isAwaited, remove }: Options) {
  let kept = new Map<string, SourceRef>();
  let strangers = new Set<string>();
  let keptAtMs = 0;

  const findStrangers = (): [string, SourceRecord][] =>
    [...register.copy()].filter(([key, { folder }]) => !folder && !kept.has(key));

  function isMissing(key: string): boolean {
    const { snapshot, claim, problem } = register.copy().get(key) ?? {};
    // A run that failed has its own retries.
    if (isAwaited(key) || claim || problem !== undefined) return false;
    if (!snapshot || snapshot.format < formatVersion) return true;
    return !exclude.every((pattern) => snapshot.excluded.excludedPaths.includes(pattern));
  }

  const findMissing = (): SourceRef[] => [...kept].flatMap(([key, source]) => (isMissing(key) ? source : []));

  return {
    async keepOnly({ sources }: { sources: SourceRef[] }): Promise<{ missing: SourceRef[] }> {
      await register.catchUp();
      kept = new Map(sources.map((source) => [keyOf(source), source]));
      // The list may be older than a record that another control has just made. The next list is not.
      const found = findStrangers();
      for (const [key, record] of found) if (strangers.has(key)) await remove(record);
      strangers = new Set(found.map(([key]) => key));
      const missing = findMissing();
      keptAtMs = missing.length > 0 ? performance.now() : 0;
      return { missing };
    },

    /** What was found missing a moment ago has its run to come. */
    hasDrifted: (): boolean =>
      findStrangers().length > 0 ||
      ((keptAtMs === 0 || performance.now() - keptAtMs > recheckMs) && findMissing().length > 0),
  };
}
