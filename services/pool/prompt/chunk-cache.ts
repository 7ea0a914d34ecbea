import type { Tokenizer } from "./tokenizer.ts";

/** Some of libllama's pre-tokenizers recurse once a character, and overflow the stack on a long run of letters. */
const chunkChars = { least: 100, most: 2000 };

function chunkEnd(text: string, start: number): number {
  const from = start + chunkChars.least;
  const limit = start + chunkChars.most;
  const boundary = text.slice(from, limit).search(/[A-Za-z][ \n]/);
  if (boundary >= 0) return from + boundary + 1;
  if (limit >= text.length) return text.length;
  return (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
}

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
    for (let start = 0; start < text.length && tokens.length <= enough; ) {
      const end = chunkEnd(text, start);
      const chunk = text.slice(start, end);
      const known = this.#current.get(chunk) ?? this.#earlier.get(chunk) ?? this.#tokenizer.encode(chunk);
      this.#current.set(chunk, known);
      for (const token of known) tokens.push(token);
      start = end;
    }
    return tokens;
  }
}
