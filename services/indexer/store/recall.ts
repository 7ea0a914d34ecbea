import { LRUCache } from "lru-cache";

/**
 * What recent queries read from segments, which never change. Successive keystrokes ask for nearly the same terms and
 * chunks. It holds only what is in a segment, so nothing of a query that found nothing.
 */
const recent = new LRUCache<string, { value: object; keys: Set<string> }>({
  maxSize: 16 * 2 ** 20,
  noDisposeOnSet: true,
  dispose: ({ keys }, key) => keys.delete(key),
});
const entryBytes = 300;
let opened = 0;

export type Recall = {
  get<Value extends object>(key: string): Value | undefined;
  keep<Value extends object>(key: string, value: Value, bytes: number): Value;
  forget(): void;
};

/** One segment's part of the cache. Its values are shared, and must not be changed. */
export function openRecall(): Recall {
  const own = `${opened++} `;
  const keys = new Set<string>();
  return {
    get: <Value>(key: string) => recent.get(own + key)?.value as Value | undefined,
    keep(key, value, bytes) {
      recent.set(own + key, { value, keys }, { size: bytes + entryBytes });
      keys.add(own + key);
      return value;
    },
    forget() {
      for (const key of keys) recent.delete(key);
    },
  };
}
