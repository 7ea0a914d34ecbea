import type { Tokenizer } from "./tokenizer.ts";

const chunkChars = 100;

/**
 * Tokenizes a document's texts, reusing the chunks that the last request had too, so that a keystroke costs
 * one chunk. Chunks end between a letter and a space or newline, where every vocabulary splits anyway.
 */
export class ChunkCache {
  readonly #tokenizer: Tokenizer;
  #earlier = new Map<string, number[]>();
  #current = new Map<string, number[]>();

  constructor(tokenizer: Tokenizer) {
    this.#tokenizer = tokenizer;
  }

  /** Forgets the chunks that the last request did not use. */
  beginRequest(): void {
    this.#earlier = this.#current;
    this.#current = new Map();
  }

  /** Stops after the chunk that passes `enough` tokens. */
  encode(text: string, enough = Number.POSITIVE_INFINITY): number[] {
    const tokens: number[] = [];
    const boundary = /[A-Za-z](?=[ \n])/g;
    for (let start = 0; start < text.length && tokens.length <= enough; ) {
      boundary.lastIndex = start + chunkChars;
      const end = boundary.test(text) ? boundary.lastIndex : text.length;
      const chunk = text.slice(start, end);
      const known = this.#current.get(chunk) ?? this.#earlier.get(chunk) ?? this.#tokenizer.encode(chunk);
      this.#current.set(chunk, known);
      for (const token of known) tokens.push(token);
      start = end;
    }
    return tokens;
  }
}
