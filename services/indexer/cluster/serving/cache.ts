import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type SharedSnapshot, SourceRecord } from "#proto/snapshots";
import { formatVersion } from "../../store/format.ts";
import { readJsonFile, writeJsonFile } from "../../store/json-file.ts";
import { createOpenSnapshots } from "../../tenants/open-snapshots.ts";
import { deleteFolder } from "../../tenants/places.ts";
import { keyOf } from "../records.ts";

const recordFile = "record.json";
const openBytes = 2 ** 28;
/** A snapshot that was asked for this recently is not evicted, or two that do not fit would evict each other. */
const inUseMs = 30_000;

/** `record` is the one that it was fetched for. */
export type Held = {
  record: SourceRecord;
  snapshot: SharedSnapshot;
  dir: string;
  heldAtMs: number;
  usedAtMs: number;
};

/** Whole snapshots on this assembler's disk, one for each source, within `limitBytes`. */
export function openCache(cacheDir: string, limitBytes: number, now: () => number) {
  const held = new Map<string, Held>();
  const snapshots = createOpenSnapshots(openBytes);
  let reservedBytes = 0;

  /** It stops serving before the first wait. */
  async function drop(key: string): Promise<void> {
    const entry = held.get(key);
    if (!entry) return;
    held.delete(key);
    snapshots.close(entry.dir);
    await deleteFolder(entry.dir);
  }

  /** False, with nothing evicted, when there can be no room. The source's own old snapshot is about to go. */
  function makeRoom(key: string, bytes: number, mayEvict: boolean): boolean {
    const others = [...held].filter(([other]) => other !== key);
    let excess = others.reduce(
      (total, [, { snapshot }]) => total + snapshot.indexBytes,
      bytes + reservedBytes - limitBytes,
    );
    const lastNeed = ({ heldAtMs, usedAtMs }: Held): number => Math.max(heldAtMs, usedAtMs);
    const idle = others.filter(([, { usedAtMs }]) => mayEvict && now() - usedAtMs >= inUseMs);
    const evicted: string[] = [];
    for (const [other, { snapshot }] of idle.sort(([, a], [, b]) => lastNeed(a) - lastNeed(b))) {
      if (excess <= 0) break;
      excess -= snapshot.indexBytes;
      evicted.push(other);
    }
    if (excess <= 0) for (const other of evicted) drop(other).catch(() => {});
    return excess <= 0;
  }

  const dirOf = (key: string, { edition }: SharedSnapshot): string => join(cacheDir, `${key}.${edition}`);

  function hold(record: SourceRecord, snapshot: SharedSnapshot, usedAtMs = Number.NEGATIVE_INFINITY): void {
    const key = keyOf(record);
    held.set(key, { record, snapshot, dir: dirOf(key, snapshot), heldAtMs: now(), usedAtMs });
  }

  for (const dir of (existsSync(cacheDir) ? readdirSync(cacheDir) : []).map((name) => join(cacheDir, name))) {
    const record = readJsonFile(join(dir, recordFile), SourceRecord);
    const [key, snapshot] = [record ? keyOf(record) : "", record?.snapshot];
    const isWhole = snapshot?.format === formatVersion && dir === dirOf(key, snapshot) && !held.has(key);
    if (record && isWhole && makeRoom(key, snapshot.indexBytes, false)) hold(record, snapshot);
    else rmSync(dir, { recursive: true, force: true });
  }

  return {
    held: held as ReadonlyMap<string, Held>,
    drop,
    /** Good until the caller next waits. Undefined when the files are damaged. */
    open: ({ dir }: Held) => snapshots.get(dir),

    /** `fill` writes the snapshot into a folder. One rename then switches to it. False when it does not fit. */
    async add(
      record: SourceRecord,
      snapshot: SharedSnapshot,
      mayEvict: boolean,
      fill: (dir: string) => Promise<void>,
    ) {
      const key = keyOf(record);
      if (!makeRoom(key, snapshot.indexBytes, mayEvict)) return false;
      const draft = `${dirOf(key, snapshot)}.draft`;
      reservedBytes += snapshot.indexBytes;
      try {
        await fill(draft);
        writeJsonFile(join(draft, recordFile), record);
        renameSync(draft, dirOf(key, snapshot));
      } catch (error) {
        await deleteFolder(draft);
        throw error;
      } finally {
        reservedBytes -= snapshot.indexBytes;
      }
      const usedAtMs = held.get(key)?.usedAtMs;
      const dropping = drop(key);
      hold(record, snapshot, usedAtMs);
      await dropping;
      return true;
    },

    close(): void {
      for (const { dir } of held.values()) snapshots.close(dir);
    },
  };
}

export type Cache = ReturnType<typeof openCache>;
