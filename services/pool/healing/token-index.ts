import type { Bytes } from "../engines/engine.ts";

/** The tokens that may come next while some bytes must still be reproduced. */
export type Allowed = {
  /** They start with all the bytes. A view into the index: do not change it. */
  longer: Int32Array;
  /** They are a proper prefix of the bytes. */
  shorter: number[];
};

/** The vocabulary sorted by bytes: a flattened trie, in which the tokens that share a prefix are one range. */
export class TokenIndex {
  readonly longestPiece: number;
  readonly #ids: Int32Array;
  readonly #sorted: Bytes[];

  /** Tokens with an empty piece are control tokens, and are never allowed. */
  constructor(pieces: readonly Bytes[]) {
    const piece = (id: number): Bytes => pieces[id] ?? "";
    const ids = Array.from(pieces.keys()).filter((id) => piece(id) !== "");
    ids.sort((a, b) => (piece(a) < piece(b) ? -1 : piece(a) > piece(b) ? 1 : a - b));
    this.#ids = Int32Array.from(ids);
    this.#sorted = ids.map(piece);
    this.longestPiece = this.#sorted.reduce((most, bytes) => Math.max(most, bytes.length), 0);
  }

  allowed(bytes: Bytes): Allowed {
    const shorter: number[] = [];
    let start = 0;
    let end = this.#sorted.length;
    for (let depth = 0; depth < bytes.length && start < end; depth++) {
      // A token that ends here sorts before all that continue it.
      for (; start < end && this.#sorted[start]?.length === depth; start++)
        shorter.push(this.#ids[start] ?? 0);
      const byte = bytes.charCodeAt(depth);
      start = this.#firstAtLeast(byte, depth, start, end);
      end = this.#firstAtLeast(byte + 1, depth, start, end);
    }
    return { longer: this.#ids.subarray(start, end), shorter };
  }

  /** Whether some token starts with these bytes and goes on. */
  continues(bytes: Bytes): boolean {
    const { longer } = this.allowed(bytes);
    const last = longer.byteOffset / longer.BYTES_PER_ELEMENT + longer.length - 1;
    return longer.length > 0 && this.#sorted[last] !== bytes;
  }

  #firstAtLeast(byte: number, depth: number, from: number, to: number): number {
    let low = from;
    let high = to;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] ?? "").charCodeAt(depth) < byte) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
