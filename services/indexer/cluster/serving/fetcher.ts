import type { SharedSnapshot, SourceRecord } from "#proto/snapshots";
import { formatVersion } from "../../store/format.ts";
import { problemOf } from "../../tenants/runner.ts";
import { type Shared, satisfies } from "../records.ts";
import { downloadSnapshot } from "../transfer.ts";
import type { Cache } from "./cache.ts";

const retryMs = 1_000;
const lanes = 4;

export type FetcherOptions = Shared & {
  /** This assembler's own. It serves no snapshot that was made without them. */
  exclude: string[];
  reportDamage(key: string): void;
  now(): number;
};

type Setback = { edition: string; problem: string; atMs: number };
type Fetch = { edition: string; stop: AbortController; ended: Promise<void> };

/** Brings the cache into line with the records, in the background. */
export function createFetcher(
  { register, objects, exclude, reportDamage, now, say }: FetcherOptions,
  cache: Cache,
) {
  const fetches = new Map<string, Fetch>();
  const setbacks = new Map<string, Setback>();
  const queues: Promise<unknown>[] = Array.from({ length: lanes }, () => Promise.resolve());
  let [turn, isClosed] = [0, false];

  function objection({ format, excluded, ownExclude }: SharedSnapshot): string | undefined {
    if (format !== formatVersion) return "Its snapshot is in another release's format.";
    const isLax = !exclude.every(
      (pattern) => excluded.excludedPaths.includes(pattern) || ownExclude.includes(pattern),
    );
    return isLax ? "Its snapshot was made without this assembler's exclude setting." : undefined;
  }

  async function fetch(
    key: string,
    record: SourceRecord,
    mayEvict: boolean,
    signal: AbortSignal,
  ): Promise<void> {
    const snapshot = record.snapshot as SharedSnapshot;
    const fill = async (dir: string): Promise<void> => {
      await downloadSnapshot(objects, snapshot, { dir, held: cache.held.get(key) }, signal);
      signal.throwIfAborted();
    };
    let problem = "Its snapshot does not fit in the assembler's cache (snapshotCacheMb).";
    try {
      signal.throwIfAborted();
      if (await cache.add(record, snapshot, mayEvict, fill)) return void setbacks.delete(key);
      if (!mayEvict) return;
    } catch (error) {
      if (signal.aborted) return;
      if ((error as { code?: string }).code === "checksum-mismatch") reportDamage(key);
      problem = problemOf(error);
    }
    if (problem !== setbacks.get(key)?.problem) say(`warning: ${record.name} cannot be served: ${problem}`);
    setbacks.set(key, { edition: snapshot.edition, problem, atMs: now() });
  }

  /** Never rejects. What must not serve has stopped serving before the first wait. */
  async function settle(key: string, mayEvict = true): Promise<void> {
    const [record, held, running] = [register.copy().get(key), cache.held.get(key), fetches.get(key)];
    const edition = record?.snapshot && !objection(record.snapshot) ? record.snapshot.edition : undefined;
    // One that is merely lost from the object store is still good to serve.
    const isBarred =
      held && (!record || !satisfies(held.snapshot.excluded, record.excluded) || objection(held.snapshot));
    const dropping = isBarred
      ? cache.drop(key).catch((error) => say(`warning: ${error.message}`))
      : undefined;
    if (setbacks.get(key)?.edition !== edition) setbacks.delete(key);
    if (running && running.edition !== edition) running.stop.abort();
    const isResting = now() - (setbacks.get(key)?.atMs ?? Number.NEGATIVE_INFINITY) < retryMs;
    const isUnderWay = running && !running.stop.signal.aborted;
    if (record && edition && edition !== held?.snapshot.edition && !isUnderWay && !isResting && !isClosed) {
      const [stop, lane] = [new AbortController(), turn++ % lanes];
      const ended: Promise<void> = Promise.all([queues[lane], running?.ended])
        .then(() => fetch(key, record, mayEvict, stop.signal))
        .finally(() => fetches.get(key)?.ended === ended && fetches.delete(key));
      queues[lane] = ended;
      fetches.set(key, { edition, stop, ended });
    }
    await Promise.all([dropping, fetches.get(key)?.ended]);
  }

  return {
    settle,
    /** Why the record's snapshot is not here, if waiting will not do. */
    problemOf: (key: string, { snapshot }: SourceRecord): string | undefined =>
      snapshot && (objection(snapshot) ?? setbacks.get(key)?.problem),
    async close(): Promise<void> {
      isClosed = true;
      for (const { stop } of fetches.values()) stop.abort();
      await Promise.all(queues);
    },
  };
}
