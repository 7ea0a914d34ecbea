import { setTimeout as sleep } from "node:timers/promises";
import type { StreamInfo } from "@nats-io/jetstream";
import { type KvEntry, Kvm } from "@nats-io/kv";
import { TandemError } from "#proto/errors";
import type { Bus } from "../bus.ts";
import { type BucketOptions, createResizer, findStream, type Streams, withStreams } from "./streams.ts";

export const bucket = "tandem-indexes";
export const bucketStream = `KV_${bucket}`;
const [lookIntervalMs, lagMs, loadMs] = [1_000, 1_000, 10_000];

/** `text` is undefined for a key that was deleted. */
export type Cell = { revision: number; text: string | undefined };

export const cellOf = (entry: KvEntry): Cell => ({
  revision: entry.revision,
  text: entry.operation === "PUT" ? entry.string() : undefined,
});

export const openBucket = ({ client }: Streams) => new Kvm(client).open(bucket, { allow_direct: false });

/**
 * Follows the bucket. A watch can go quiet without a word, as when its stream is lost and made again, so the
 * stream's own counts are compared with the copy, and a difference that lasts starts a new watch.
 */
export function startMirror(bus: Bus, options: BucketOptions, onCell: (key: string, text?: string) => void) {
  const cells = new Map<string, Cell>();
  const resize = createResizer(options);
  let watch: { created: string; seen: number; stop(): void } | undefined;
  let [isLoaded, isClosed, miscounts] = [false, false, 0];
  let [last, next]: [Promise<unknown>, Promise<void> | undefined] = [Promise.resolve(), undefined];

  function put(key: string, cell: Cell | undefined): void {
    const old = cells.get(key);
    if (cell) cells.set(key, cell);
    else cells.delete(key);
    if (old?.text !== cell?.text) onCell(key, cell?.text);
  }

  function note(key: string, cell: Cell): void {
    if (cell.revision > (cells.get(key)?.revision ?? 0)) put(key, cell);
  }

  async function until(isMet: () => boolean, limitMs: number): Promise<boolean> {
    for (let waitedMs = 0; !isMet() && !isClosed && waitedMs < limitMs; waitedMs += 5) await sleep(5);
    return isMet();
  }

  async function load(streams: Streams, { created, state }: StreamInfo): Promise<void> {
    const entries = await (await openBucket(streams)).watch();
    const fresh = new Map<string, Cell>();
    const mine = { created, seen: 0, stop: () => entries.stop() };
    let hasHistory = state.messages === 0;
    void (async () => {
      for await (const entry of entries) {
        if (watch === mine) note(entry.key, cellOf(entry));
        else fresh.set(entry.key, cellOf(entry));
        mine.seen = entry.revision;
        hasHistory ||= entry.delta === 0;
      }
    })().catch(() => {});
    // A purge meanwhile can make the watch skip records, which would then pass for deleted.
    if (!(await until(() => hasHistory, loadMs)) || fresh.size < state.messages || isClosed) {
      mine.stop();
      throw new TandemError("store-unavailable", `The bucket ${bucket} could not be read whole.`);
    }
    // What this process wrote meanwhile is newer than the watch has got to.
    const written =
      watch?.created === created ? [...cells].filter(([, c]) => c.revision > state.last_seq) : [];
    for (const [key, cell] of written)
      if (cell.revision > (fresh.get(key)?.revision ?? 0)) fresh.set(key, cell);
    watch?.stop();
    [watch, mine.seen, miscounts] = [mine, Math.max(mine.seen, state.last_seq), 0];
    for (const key of new Set([...cells.keys(), ...fresh.keys()])) put(key, fresh.get(key));
  }

  async function look(streams: Streams): Promise<void> {
    const before = watch?.seen ?? 0;
    let info = await findStream(streams, bucketStream);
    if (!info && !options.isReadOnly) {
      await new Kvm(streams.client).create(bucket, { history: 1, replicas: options.replicas ?? 1 });
      info = await findStream(streams, bucketStream);
    }
    if (!info) throw new TandemError("store-unavailable", `No control or indexer has created ${bucket} yet.`);
    await resize(streams, info);
    const { created, state } = info;
    const isFollowing =
      watch?.created === created && (await until(() => (watch?.seen ?? 0) >= state.last_seq, lagMs));
    const isCounted = watch?.seen === state.last_seq && cells.size === state.messages;
    // A stream that lost its last writes counts from a lower number again.
    const isRewound = isFollowing && before > state.last_seq;
    miscounts = isCounted || (watch?.seen ?? 0) > state.last_seq ? 0 : miscounts + 1;
    if (isRewound && watch) watch.created = "";
    if (!isFollowing || isRewound || miscounts > 1) await load(streams, info);
    isLoaded = true;
  }

  function catchUp(): Promise<void> {
    next ??= last.then(() => {
      next = undefined;
      return withStreams(bus, look);
    });
    last = next.catch(() => {});
    return next;
  }

  const lookNow = (): void => void (isClosed || catchUp().catch(() => {}));
  const timer = setInterval(lookNow, lookIntervalMs).unref();
  bus.onReconnect(lookNow);
  lookNow();
  return {
    cells,
    note,
    catchUp,
    isLoaded: (): boolean => isLoaded,
    close(): void {
      isClosed = true;
      clearInterval(timer);
      watch?.stop();
    },
  };
}
