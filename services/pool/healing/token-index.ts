import type { Bytes } from "../engines/engine.ts";

/** The tokens that may come next while some bytes must still be reproduced. */
export type Allowed = {
  /** They start with all the bytes. A view into the index: do not change it. */
  longer: Int32Array;
  /** They are a proper prefix of the bytes. */
  shorter: number[];
};

/** Stands for the byte after a piece's last, and sorts before every real one. */
const pieceEnd = -1;

/**
 * The vocabulary sorted by bytes: a flattened trie, in which the tokens that share a prefix are one range.
 * It is packed into a few arrays, because a pass has just pushed everything else out of the CPU's caches.
 */
export class TokenIndex {
  readonly longestPiece: number;
  readonly #ids: Int32Array;
  readonly #bytes: Buffer;
  readonly #offsets: Int32Array;
  /** Where the pieces that start with each byte begin. */
  readonly #byFirstByte: Int32Array;

  /** Tokens with an empty piece are control tokens, and are never allowed. */
  constructor(pieces: readonly Bytes[]) {
    const piece = (id: number): Bytes => pieces[id] ?? "";
    const ids = Array.from(pieces.keys()).filter((id) => piece(id) !== "");
    ids.sort((a, b) => (piece(a) < piece(b) ? -1 : piece(a) > piece(b) ? 1 : a - b));
    this.#ids = Int32Array.from(ids);
    this.#bytes = Buffer.from(ids.map(piece).join(""), "latin1");
    this.#offsets = new Int32Array(ids.length + 1);
    for (const [rank, id] of ids.entries())
      this.#offsets[rank + 1] = (this.#offsets[rank] ?? 0) + piece(id).length;
    this.#byFirstByte = Int32Array.from({ length: 257 }, (_, byte) =>
      this.#firstAtLeast(byte, 0, 0, ids.length),
    );
    this.longestPiece = pieces.reduce((most, bytes) => Math.max(most, bytes.length), 0);
  }

  allowed(bytes: Bytes): Allowed {
    const shorter: number[] = [];
    const { start, end } = this.#descend(bytes, shorter);
    return { longer: this.#ids.subarray(start, end), shorter };
  }

  /** Whether some token starts with these bytes and goes on. */
  continues(bytes: Bytes): boolean {
    const { start, end } = this.#descend(bytes);
    return start < end && this.#byteAt(end - 1, bytes.length) !== pieceEnd;
  }

  /** The range of the pieces that start with the bytes. Those that end on the way there go into `passed`. */
  #descend(bytes: Bytes, passed?: number[]): { start: number; end: number } {
    if (bytes === "") return { start: 0, end: this.#ids.length };
    let start = this.#byFirstByte[bytes.charCodeAt(0)] ?? 0;
    let end = this.#byFirstByte[bytes.charCodeAt(0) + 1] ?? 0;
    for (let depth = 1; depth < bytes.length && start < end; depth++) {
      for (; start < end && this.#byteAt(start, depth) === pieceEnd; start++)
        passed?.push(this.#ids[start] ?? 0);
      const byte = bytes.charCodeAt(depth);
      start = this.#firstAtLeast(byte, depth, start, end);
      end = this.#byteAt(start, depth) === byte ? this.#firstAtLeast(byte + 1, depth, start, end) : start;
    }
    return { start, end };
  }

  #byteAt(rank: number, depth: number): number {
    const at = (this.#offsets[rank] ?? 0) + depth;
    return at < (this.#offsets[rank + 1] ?? 0) ? (this.#bytes[at] ?? pieceEnd) : pieceEnd;
  }

  #firstAtLeast(byte: number, depth: number, from: number, to: number): number {
    let low = from;
    let high = to;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#byteAt(middle, depth) < byte) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
