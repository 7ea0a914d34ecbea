import type { Engine, SavedState } from "../engines/engine.ts";
import { type Cached, chooseEvicted } from "../fairness/eviction.ts";

export type Parked = Cached & { state: SavedState; tokens: number[] };

/** The KV caches of documents that have no slot, in bounded memory. */
export class Parking {
  readonly #engine: Engine;
  readonly #mostBytes: number;
  readonly #now: () => number;
  /** The least recently used first. */
  readonly #parked = new Map<string, Parked>();

  constructor(engine: Engine, mostBytes: number, now: () => number) {
    this.#engine = engine;
    this.#mostBytes = mostBytes;
    this.#now = now;
  }

  has(document: string): boolean {
    return this.#parked.has(document);
  }

  /** The caller frees the state. */
  collect(document: string): Parked | undefined {
    const parked = this.#parked.get(document);
    this.#parked.delete(document);
    return parked;
  }

  /** Keeps a slot's cache, unless its holder is the one to give way. `heldBytes` are collected but not yet freed. */
  park(slot: number, cache: Cached & { tokens: number[] }, heldBytes: number): void {
    const arriving = { ...cache, state: { bytes: this.#engine.stateBytes(slot) } };
    const roomBytes = this.#mostBytes - heldBytes;
    if (arriving.state.bytes > roomBytes) return;
    for (;;) {
      const entries = [...this.#parked.values(), arriving];
      if (entries.reduce((sum, { state }) => sum + state.bytes, 0) <= roomBytes) break;
      const evicted = chooseEvicted(entries, this.#now(), ({ state }) => state.bytes);
      if (!evicted || evicted === arriving) return;
      this.collect(evicted.holder.document)?.state.free();
    }
    this.#parked.set(cache.holder.document, { ...cache, state: this.#engine.save(slot) });
  }

  forget(tenant: string): void {
    for (const { holder } of this.#parked.values()) {
      if (holder.tenant === tenant) this.collect(holder.document)?.state.free();
    }
  }
}
