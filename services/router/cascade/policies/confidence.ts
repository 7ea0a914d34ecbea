import type { Policy } from "./policy.ts";

const tokens = 3;

/**
 * MCCom's rule (arXiv 2603.05974): escalate when the first tokens' mean probability is low, and show whatever
 * the last tier asked has said.
 */
export const confidencePolicy: Policy = {
  floor: 0,
  assess(_, scores) {
    const first = scores.filter((score) => !score.masked).slice(0, tokens);
    const mean = first.reduce((sum, score) => sum + score.probability, 0) / Math.max(1, first.length);
    return { chance: mean, urgency: 1 - mean };
  },
  compare: (large) => ({ large: large.empty ? 0 : (large.product ?? 0), small: 0 }),
  // At a dial of 1 there is no decision to make, and the whole small answer is the better draft.
  giveUp: (cutOff) =>
    cutOff >= 0 && cutOff < 1 ? { small: { kind: "first-mean", tokens, below: 1 - cutOff } } : {},
};
