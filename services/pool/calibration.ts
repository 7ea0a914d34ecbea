import type { PassCosts } from "./drafts/pass-costs.ts";
import type { Engine } from "./engines/engine.ts";

export type Speed = { prefillTokensPerSecond: number; passCosts: PassCosts };

const prefillTokens = 96;
const passSizes = [1, 2, 3, 4, 8, 16];
/** Small passes are timed again while this lasts, and the best time is kept: noise only ever adds. */
const patienceMs = 600;
const mostRounds = 3;

/** Times the engine as it will be used. The first pass also brings the weights into memory. */
export async function measureSpeed(engine: Engine, now: () => number): Promise<Speed> {
  const size = engine.vocabulary.pieces.length;
  const time = async (position: number, count: number, outputs: number): Promise<number> => {
    engine.truncate(0, position);
    const tokens = Array.from({ length: count }, (_, i) => (1000 + 37 * (position + i)) % size);
    const startMs = now();
    await engine.run([{ slot: 0, position, tokens, outputs }]);
    return now() - startMs;
  };

  await time(0, 1, 1);
  const prefillMs = Math.min(await time(0, prefillTokens, 0), await time(prefillTokens, prefillTokens, 0));
  const passCosts = passSizes.map((tokens) => ({ tokens, ms: Number.POSITIVE_INFINITY }));
  for (let round = 0, endMs = now() + patienceMs; round < mostRounds && now() < endMs; round++) {
    for (const cost of passCosts)
      cost.ms = Math.min(cost.ms, await time(2 * prefillTokens, cost.tokens, cost.tokens));
  }
  engine.truncate(0, 0);
  // A larger pass is never really cheaper, and would make a hopeless draft look free.
  passCosts.reduce((floor, cost) => Object.assign(cost, { ms: Math.max(cost.ms, floor.ms * 1.01) }));
  return { prefillTokensPerSecond: (1000 * prefillTokens) / prefillMs, passCosts };
}
