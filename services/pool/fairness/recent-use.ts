/** Use fades by a factor of e in this time, so whoever computes without a pause has used this much. */
export const memoryMs = 3000;
/** Whoever asked or computed this recently is expected again. */
export const activeMs = 5000;
const forgottenMs = 10 * memoryMs;

/** `ms` is the use as it stood `agoMs` ago. */
export type UseRecord = { key: string; ms: number; agoMs: number };

type Entry = { ms: number; atMs: number };

const faded = ({ ms, atMs }: Entry, nowMs: number): number => ms * Math.exp((atMs - nowMs) / memoryMs);

/** Engine time by key, of which the old counts less and less. */
export class RecentUse {
  /** The least recently charged first. */
  readonly #entries = new Map<string, Entry>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  of(key: string, nowMs = this.#now()): number {
    const entry = this.#entries.get(key);
    return entry ? faded(entry, nowMs) : 0;
  }

  add(key: string, ms: number): void {
    const nowMs = this.#now();
    const entry = { ms: this.of(key, nowMs) + ms, atMs: nowMs };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    for (const [oldest, { atMs }] of this.#entries) {
      if (nowMs - atMs < forgottenMs) break;
      this.#entries.delete(oldest);
    }
  }

  activeKeys(nowMs: number): string[] {
    return [...this.#entries].filter(([, { atMs }]) => nowMs - atMs < activeMs).map(([key]) => key);
  }

  toRecords(): UseRecord[] {
    const nowMs = this.#now();
    const records = [...this.#entries].map(([key, { ms, atMs }]) => ({ key, ms, agoMs: nowMs - atMs }));
    return records.filter(({ agoMs }) => agoMs < forgottenMs);
  }

  /** Two tiers charge one account in turn, so of two records for a key the larger includes the other. */
  merge(records: readonly UseRecord[]): void {
    const nowMs = this.#now();
    for (const { key, ms, agoMs } of records) {
      const theirs = { ms, atMs: nowMs - agoMs };
      const atMs = Math.max(theirs.atMs, this.#entries.get(key)?.atMs ?? theirs.atMs);
      this.#entries.set(key, { ms: Math.max(faded(theirs, atMs), this.of(key, atMs)), atMs });
    }
  }
}
