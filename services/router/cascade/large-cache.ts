import type { Call } from "#proto/completion";
import type { ModelFacts } from "#proto/pool";
import type { Document } from "../documents/documents.ts";

/**
 * A guess at how much of one document's prompt the large tier has yet to read. The tiers' prompts change in the
 * same places, so the small tier's cache hits tell.
 */
export class LargeCache {
  /** Whether the large tier has ever been wanted for this document. */
  wanted = false;
  #promptTokens = 0;
  #readTokens = 0;
  #warming: AbortController | undefined;

  followSmall({ promptTokens, cachedTokens, prefillMs }: Call): void {
    // A call that ended before it got a slot never looked at the cache.
    if (cachedTokens === 0 && prefillMs === 0) return;
    this.#promptTokens = promptTokens;
    this.#readTokens = Math.min(this.#readTokens, cachedTokens);
  }

  prefillMs({ prefillTokensPerSecond }: ModelFacts): number {
    return (1000 * (this.#promptTokens - this.#readTokens)) / prefillTokensPerSecond;
  }

  get warming(): boolean {
    return this.#warming !== undefined;
  }

  /** A call takes over from a warm-up, whose work stays in the cache. */
  startCall(): void {
    this.#warming?.abort();
    this.#readTokens = this.#promptTokens;
  }

  /** `fill` resolves with whether the whole prompt was read. */
  async warmUp(fill: (signal: AbortSignal) => Promise<boolean>): Promise<void> {
    this.#warming?.abort();
    const warming = new AbortController();
    this.#warming = warming;
    const filled = await fill(warming.signal);
    if (this.#warming !== warming) return;
    this.#warming = undefined;
    if (filled) this.#readTokens = this.#promptTokens;
  }
}

const caches = new WeakMap<Document, LargeCache>();

export function largeCacheOf(document: Document): LargeCache {
  const cache = caches.get(document) ?? new LargeCache();
  caches.set(document, cache);
  return cache;
}
