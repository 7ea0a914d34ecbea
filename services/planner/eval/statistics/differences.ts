import type { Arm, CaseResult } from "../results.ts";
import { calls, first, randomTotal, right, rightInTwo, sampleOf } from "./arms.ts";
import { type Column, type Estimate, one, unknown } from "./bootstrap.ts";

/** Paired, case by case. Differences in a share are absolute; a change is relative, so −0.5 is a halving. */
export type PolicyDifferences = {
  exactMatchOverLarge: Estimate;
  exactMatchOverRandom: Estimate;
  /** Over large-only's. */
  largeCallsRatio: Estimate;
  wrongShownChange: Estimate;
};

export type Differences = Record<"confidence" | "gain", PolicyDifferences> & {
  largeOverSmall: Estimate;
  /** The full cascade's exact match within two tries, less large-only's in one and in two. */
  twoTriesOverLargeOne: Estimate;
  twoTriesOverLargeTwo: Estimate;
};

export function measureDifferences(cases: CaseResult[], seed: number): Differences {
  const gap = (arms: Arm[], a: Column<CaseResult>, b: Column<CaseResult>): Estimate =>
    sampleOf(cases, arms, seed).estimate((total) => (total(a) - total(b)) / total(one));

  function ofPolicy(arm: Arm): PolicyDifferences {
    const paired = sampleOf(cases, [arm, "large"], seed);
    const [matched, byChance] = [right(arm), randomTotal(arm, (attempt) => attempt.right)];
    const wrong = first(arm, (attempt) => attempt.wrong);
    const largeWrong = first("large", (attempt) => attempt.wrong);
    return {
      exactMatchOverLarge: gap([arm, "large"], matched, right("large")),
      exactMatchOverRandom: sampleOf(cases, [arm, "small", "large"], seed).estimate(
        (total) => (total(matched) - byChance(total)) / total(one),
      ),
      largeCallsRatio: paired.ratio(calls(arm), calls("large")),
      wrongShownChange: paired.estimate((total) => total(wrong) / total(largeWrong) - 1),
    };
  }

  const largeTriedTwice = cases.some(({ arms }) => arms.large?.second);
  return {
    confidence: ofPolicy("confidence"),
    gain: ofPolicy("gain"),
    largeOverSmall: gap(["large", "small"], right("large"), right("small")),
    twoTriesOverLargeOne: gap(["full", "large"], rightInTwo("full"), right("large")),
    twoTriesOverLargeTwo: largeTriedTwice
      ? gap(["full", "large"], rightInTwo("full"), rightInTwo("large"))
      : unknown,
  };
}
