import type { Engine, SavedState } from "../engines/engine.ts";
import { KeptLogits } from "./kept-logits.ts";

export class Slot {
  readonly id: number;
  readonly logits = new KeptLogits();
  document: string | undefined;
  /** Exactly those whose keys and values the engine holds for the slot. */
  tokens: number[] = [];
  readonly #engine: Engine;

  constructor(id: number, engine: Engine) {
    this.id = id;
    this.#engine = engine;
  }

  truncate(length: number): void {
    if (length >= this.tokens.length) return;
    this.tokens.length = length;
    this.logits.truncate(length);
    this.#engine.truncate(this.id, length);
  }
}

type Parked = { state: SavedState; tokens: number[] };

/** Gives each document a KV cache: the recent ones in the engine's slots, the idle ones parked in bounded memory. */
export class Slots {
  readonly #engine: Engine;
  readonly #parkingBytes: number;
  /** The least recently used first, here and in `#parked`. */
  readonly #free: Slot[];
  readonly #taken = new Set<Slot>();
  readonly #parked = new Map<string, Parked>();

  constructor(engine: Engine, parkingBytes: number) {
    this.#engine = engine;
    this.#parkingBytes = parkingBytes;
    this.#free = Array.from({ length: engine.slots }, (_, id) => new Slot(id, engine));
  }

  get #parkedBytes(): number {
    return [...this.#parked.values()].reduce((sum, { state }) => sum + state.bytes, 0);
  }

  /** A slot that holds whatever is cached for the document; none while all are taken, or its own is. */
  take(document: string): Slot | undefined {
    if ([...this.#taken].some((slot) => slot.document === document)) return undefined;
    const own = this.#free.findIndex((slot) => slot.document === document);
    const [slot] = this.#free.splice(Math.max(0, own), 1);
    if (!slot) return undefined;
    this.#taken.add(slot);
    if (own < 0) this.#handOver(slot, document);
    return slot;
  }

  release(slot: Slot): void {
    this.#taken.delete(slot);
    this.#free.push(slot);
  }

  #handOver(slot: Slot, document: string): void {
    const returning = this.#parked.get(document);
    this.#parked.delete(document);
    this.#park(slot, this.#parkingBytes - (returning?.state.bytes ?? 0));
    slot.truncate(0);
    slot.document = document;
    if (!returning) return;
    if (this.#engine.restore(slot.id, returning.state)) slot.tokens = returning.tokens;
    returning.state.free();
  }

  #park(slot: Slot, roomBytes: number): void {
    if (slot.document === undefined || slot.tokens.length === 0) return;
    const bytes = this.#engine.stateBytes(slot.id);
    if (bytes > roomBytes) return;
    let excess = this.#parkedBytes + bytes - roomBytes;
    for (const [document, { state }] of this.#parked) {
      if (excess <= 0) break;
      excess -= state.bytes;
      state.free();
      this.#parked.delete(document);
    }
    this.#parked.set(slot.document, { state: this.#engine.save(slot.id), tokens: [...slot.tokens] });
  }
}
