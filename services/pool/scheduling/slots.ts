import type { Engine } from "../engines/engine.ts";
import { type Holder, highest } from "../fairness/holder.ts";
import { activeMs } from "../fairness/recent-use.ts";
import { KeptLogits } from "./kept-logits.ts";
import { Parking } from "./parking.ts";

export class Slot {
  readonly id: number;
  readonly logits = new KeptLogits();
  holder: Holder | undefined;
  usedAtMs = Number.NEGATIVE_INFINITY;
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

/** Gives each document a KV cache: the recent ones in the engine's slots, the idle ones parked. */
export class Slots {
  readonly #engine: Engine;
  readonly #parking: Parking;
  readonly #now: () => number;
  readonly #all: Slot[];
  /** The least recently used first. */
  #free: Slot[];

  constructor(engine: Engine, parkingBytes: number, now: () => number) {
    this.#engine = engine;
    this.#parking = new Parking(engine, parkingBytes, now);
    this.#now = now;
    this.#all = Array.from({ length: engine.slots }, (_, id) => new Slot(id, engine));
    this.#free = [...this.#all];
  }

  isCached({ document }: Holder): boolean {
    return this.#parking.has(document) || this.#all.some(({ holder }) => holder?.document === document);
  }

  /** A slot that holds whatever is cached for the document; none while its own is taken, or none is to be had. */
  take(holder: Holder): Slot | undefined {
    const slot = this.#all.find((each) => each.holder?.document === holder.document) ?? this.#spare(holder);
    if (!slot || !this.#free.includes(slot)) return undefined;
    this.#free = this.#free.filter((other) => other !== slot);
    if (slot.holder?.document !== holder.document) this.#handOver(slot, holder);
    return slot;
  }

  /** Gives a taken slot to another document, which has no slot. */
  pass(slot: Slot, holder: Holder): void {
    slot.usedAtMs = this.#now();
    if (slot.holder?.document !== holder.document) this.#handOver(slot, holder);
  }

  release(slot: Slot): void {
    slot.usedAtMs = this.#now();
    this.#free.push(slot);
  }

  forget(tenant: string): void {
    this.#parking.forget(tenant);
    for (const slot of this.#all) {
      if (slot.holder?.tenant !== tenant) continue;
      slot.truncate(0);
      slot.holder = undefined;
    }
  }

  /** A tenant that computes in half the slots leaves other tenants theirs between two keystrokes. */
  #spare({ tenant }: Holder): Slot | undefined {
    const nowMs = this.#now();
    const stale = this.#free.find(({ holder, usedAtMs }) => !holder || nowMs - usedAtMs >= activeMs);
    if (stale) return stale;
    const heldBy = (name: string | undefined): Slot[] =>
      this.#all.filter((slot) => slot.holder?.tenant === name);
    const own = heldBy(tenant);
    const computing = own.filter((slot) => !this.#free.includes(slot)).length;
    const open =
      2 * computing >= this.#all.length ? this.#free.filter((slot) => own.includes(slot)) : this.#free;
    return highest(open, ({ holder }) => heldBy(holder?.tenant).length);
  }

  #handOver(slot: Slot, holder: Holder): void {
    const returning = this.#parking.collect(holder.document);
    if (slot.holder && slot.tokens.length > 0) {
      const cache = { holder: slot.holder, usedAtMs: slot.usedAtMs, tokens: [...slot.tokens] };
      this.#parking.park(slot.id, cache, returning?.state.bytes ?? 0);
    }
    slot.truncate(0);
    slot.holder = holder;
    if (!returning) return;
    if (this.#engine.restore(slot.id, returning.state)) slot.tokens = returning.tokens;
    returning.state.free();
  }
}
