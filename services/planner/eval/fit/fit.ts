import { TandemError } from "#proto/errors";
import {
  estimateGain,
  isRivalSign,
  type RoutingSample,
  type RoutingTable,
  routingTableVersion,
} from "#proto/routing";
import { type Example, fitLogistic } from "./logistic.ts";

const leastSamples = 50;
const leastOfEachOutcome = 5;
const quantiles = 20;

const alone = ({ signs, right }: Example): Example => ({
  signs: Object.fromEntries(Object.entries(signs).filter(([name]) => !isRivalSign(name))),
  right,
});
/** An empty answer is known to be wrong, and would only bend the weights of the others. */
const answered = (examples: Example[]): Example[] => examples.filter(({ signs }) => !signs.empty);

export function fitTable(
  samples: RoutingSample[],
  { models, repositories }: { models: RoutingTable["models"]; repositories: string[] },
): RoutingTable {
  const right = samples.filter(({ small }) => small.right).length;
  if (samples.length < leastSamples || Math.min(right, samples.length - right) < leastOfEachOutcome) {
    throw new TandemError(
      "invalid-setting",
      `A routing table needs at least ${leastSamples} cases, with the small tier right on ${leastOfEachOutcome} and wrong on ${leastOfEachOutcome}. It was right on ${right} of ${samples.length}. Fit on more cases; a thousand or more is best.`,
    );
  }
  const small = samples.map((sample) => sample.small);
  const large = samples.map((sample) => sample.large);
  const largeIf = (smallRight: boolean): Example[] =>
    samples
      .filter((sample) => sample.small.right === smallRight)
      .map((sample) => ({ signs: alone(sample.small).signs, right: sample.large.right }));
  const before = {
    small: fitLogistic(answered(small).map(alone)),
    largeIfSmallRight: fitLogistic(largeIf(true)),
    largeIfSmallWrong: fitLogistic(largeIf(false)),
  };
  const after = {
    small: fitLogistic(answered(small)),
    large: fitLogistic(answered(large)),
    largeAlone: fitLogistic(answered(large).map(alone)),
  };
  const sorted = small.map(({ signs }) => estimateGain(before, signs).gain).sort((a, b) => a - b);
  const gains = Array.from({ length: quantiles + 1 }, (_, step) =>
    Number((sorted[Math.round((step * (sorted.length - 1)) / quantiles)] ?? 0).toFixed(5)),
  );
  return {
    version: routingTableVersion,
    models,
    fittedOn: { cases: samples.length, repositories },
    before,
    after,
    gains,
  };
}
