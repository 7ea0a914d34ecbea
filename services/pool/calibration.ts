import type { PassCosts } from "./drafts/pass-costs.ts";
import type { Engine } from "./engines/engine.ts";
import type { Cores } from "./sharing/cores.ts";

export type Speed = { prefillTokensPerSecond: number; passCosts: PassCosts };

type Conditions = { now(): number; cores: Cores; background: boolean };

const prefillTokens = 192;
const passSizes = [1, 2, 3, 4, 8, 16];
const mostRounds = 3;
/**
 * Small passes are timed again while patience lasts, and the best time is kept: noise only ever adds. Nobody waits
 * for a tier in the background, but a keystroke may wait for one of its passes.
 */
const plans = {
  awaited: { pieceTokens: 96, patienceMs: 600 },
  background: { pieceTokens: 24, patienceMs: 5000 },
};

/** Times the engine as it will be used. The first pass also brings the weights into memory. */
export async function measureSpeed(engine: Engine, { now, cores, background }: Conditions): Promise<Speed> {
  const { pieceTokens, patienceMs } = background ? plans.background : plans.awaited;
  const size = engine.vocabulary.pieces.length;
  const time = async (position: number, count: number, outputs: number): Promise<number> => {
    engine.truncate(0, position);
    const tokens = Array.from({ length: count }, (_, i) => (1000 + 37 * (position + i)) % size);
    await cores.take(false);
    const startMs = now();
    await engine.run([{ slot: 0, position, tokens, outputs }]);
    return now() - startMs;
  };

  await time(0, 1, 1);
  let pieceMs = Number.POSITIVE_INFINITY;
  for (let position = 0; position < prefillTokens; position += pieceTokens)
    pieceMs = Math.min(pieceMs, await time(position, pieceTokens, 0));
  const passCosts = passSizes.map((tokens) => ({ tokens, ms: Number.POSITIVE_INFINITY }));
  for (let round = 0, endMs = now() + patienceMs; round < mostRounds && now() < endMs; round++) {
    for (const cost of passCosts)
      cost.ms = Math.min(cost.ms, await time(prefillTokens, cost.tokens, cost.tokens));
  }
  cores.rest();
  engine.truncate(0, 0);
  // A larger pass is never really cheaper, and would make a hopeless draft look free.
  passCosts.reduce((floor, cost) => Object.assign(cost, { ms: Math.max(cost.ms, floor.ms * 1.01) }));
  return { prefillTokensPerSecond: (1000 * pieceTokens) / pieceMs, passCosts };
}
