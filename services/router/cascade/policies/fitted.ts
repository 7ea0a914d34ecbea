import { chanceOf, estimateGain, type RoutingTable, type Signs, type Weights } from "#proto/routing";
import { hopeless, type Policy } from "./policy.ts";

/** One more right answer in 200 is not worth a call, however much of the dial is unused. */
const leastGain = 0.005;

/** Escalates where a table fitted for this pair of models expects the largest gain. */
export function fittedPolicy({ before, after, gains }: RoutingTable): Policy {
  const chance = (weights: Weights, signs?: Signs): number =>
    !signs || signs.empty ? 0 : chanceOf(weights, signs);
  return {
    floor: 0.1,
    assess(signs) {
      const { chance, gain } = estimateGain(before, signs);
      return { chance, urgency: gain < leastGain ? 0 : rankAmong(gains, gain) };
    },
    compare: (large, small) => ({
      large: chance(small ? after.large : after.largeAlone, large),
      small: chance(after.small, small),
    }),
    giveUp: () => hopeless,
  };
}

/** From 0 to 1, between the quantiles on either side. */
function rankAmong(quantiles: number[], value: number): number {
  const above = quantiles.findIndex((quantile) => quantile > value);
  const [low, high] = [quantiles[above - 1], quantiles[above]];
  if (high === undefined) return 1;
  return low === undefined ? 0 : (above - 1 + (value - low) / (high - low)) / (quantiles.length - 1);
}
