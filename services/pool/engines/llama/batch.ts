import koffi from "koffi";
import type { PassPart } from "../engine.ts";
import type { Library, Pointer } from "./library.ts";

type NativeBatch = { n_tokens: number } & Record<"token" | "pos" | "n_seq_id" | "seq_id" | "logits", Pointer>;

/** libllama's batch, allocated once and written in place. */
export class Batch {
  readonly native: NativeBatch;
  readonly #tokens: Int32Array;
  readonly #positions: Int32Array;
  readonly #wantsLogits: Int8Array;
  readonly #sequences: Int32Array[];

  constructor(library: Library, capacity: number) {
    this.native = library.llama_batch_init(capacity, 0, 1);
    const integers = (at: Pointer, count: number): Int32Array => new Int32Array(koffi.view(at, 4 * count));
    this.#tokens = integers(this.native.token, capacity);
    this.#positions = integers(this.native.pos, capacity);
    this.#wantsLogits = new Int8Array(koffi.view(this.native.logits, capacity));
    integers(this.native.n_seq_id, capacity).fill(1);
    const sequences: Pointer[] = koffi.decode(this.native.seq_id, koffi.array("void *", capacity, "Array"));
    this.#sequences = sequences.map((at) => integers(at, 1));
  }

  /** Returns the batch rows that will have logits, in the order of the parts. */
  fill(parts: readonly PassPart[]): number[] {
    const rows = new Map<PassPart, number[]>(parts.map((part) => [part, []]));
    let row = 0;
    // libllama joins the sequences of separate caches only in the order of their ids.
    for (const part of parts.toSorted((a, b) => a.slot - b.slot)) {
      for (const [i, token] of part.tokens.entries()) {
        const output = i >= part.tokens.length - part.outputs;
        this.#tokens[row] = token;
        this.#positions[row] = part.position + i;
        this.#wantsLogits[row] = output ? 1 : 0;
        this.#sequences[row]?.fill(part.slot);
        if (output) rows.get(part)?.push(row);
        row++;
      }
    }
    this.native.n_tokens = row;
    return [...rows.values()].flat();
  }
}
