/** Measured times of passes over a few tokens, by size. The first has one token. */
export type PassCosts = readonly { tokens: number; ms: number }[];

/** Interpolates between the measured sizes, and continues the last slope beyond them. */
export function passMs(costs: PassCosts, tokens: number): number {
  const above = costs.findIndex((cost) => cost.tokens >= tokens);
  const at = Math.max(1, above < 0 ? costs.length - 1 : above);
  const [low, high] = [costs[at - 1], costs[at]];
  if (!low || !high) throw new Error("pass costs need two sizes");
  return low.ms + ((high.ms - low.ms) * (tokens - low.tokens)) / (high.tokens - low.tokens);
}

/**
 * The draft length with the largest expected saving, which may be none. Each accepted token saves a step,
 * and each token offered makes this pass dearer: hardly on a GPU, and by a good part of a step on a CPU.
 */
export function chooseDraftLength(
  costs: PassCosts,
  passTokens: number,
  chances: readonly number[],
): { length: number; savedMs: number } {
  let best = { length: 0, savedMs: 0 };
  let survival = 1;
  let expectedTokens = 0;
  for (const [i, chance] of chances.entries()) {
    survival *= chance;
    expectedTokens += survival;
    const extraMs = passMs(costs, passTokens + i + 1) - passMs(costs, passTokens);
    const savedMs = expectedTokens * passMs(costs, 1) * stepShare - extraMs;
    if (savedMs > best.savedMs) best = { length: i + 1, savedMs };
  }
  return best;
}

/** What a token costs in later passes, as a share of a plain step, given that those passes have drafts too. */
const stepShare = 0.85;
