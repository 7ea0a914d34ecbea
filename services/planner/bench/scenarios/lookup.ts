import { percentile } from "../statistics.ts";
import { seededRandom } from "../workload/random.ts";
import type { SourceFile } from "../workload/sources.ts";
import { drawTails, drawVocabulary } from "../workload/vocabulary.ts";

/** Builds the pool's index over tokens' bytes, each a latin1 string. */
export type IndexTokens = (pieces: readonly string[]) => {
  allowed(bytes: string): { longer: ArrayLike<number>; shorter: ArrayLike<number> };
};

export type Lookup = {
  vocabulary: "synthetic";
  tokens: number;
  lookups: number;
  mostAllowed: number;
  p50Ms: number;
  p99Ms: number;
};

export const vocabularyTokens = 150_000;
const lookups = 20_000;

/** Times each lookup apart, the first ones included: a server gets no warm-up either. */
export function runLookup(indexTokens: IndexTokens, sources: SourceFile[], seed: number): Lookup {
  const random = seededRandom(seed, "lookup");
  const bytes = Buffer.from(sources.flatMap(({ lines }) => lines).join("\n")).toString("latin1");
  const pieces = drawVocabulary(bytes, vocabularyTokens, random);
  const index = indexTokens(pieces);
  let mostAllowed = 0;
  const timesMs = drawTails(bytes, lookups, random).map((tail) => {
    const startedMs = performance.now();
    const { longer, shorter } = index.allowed(tail);
    const tookMs = performance.now() - startedMs;
    mostAllowed = Math.max(mostAllowed, longer.length + shorter.length);
    return tookMs;
  });
  return {
    vocabulary: "synthetic",
    tokens: pieces.length,
    lookups,
    mostAllowed,
    p50Ms: percentile(timesMs, 50),
    p99Ms: percentile(timesMs, 99),
  };
}
