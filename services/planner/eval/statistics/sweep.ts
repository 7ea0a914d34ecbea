import type { Results } from "../results.ts";
import { fileOf } from "./arms.ts";
import { createBootstrap, type Estimate } from "./bootstrap.ts";

export type SweepPoint = {
  arm: "gain" | "confidence";
  dial: number;
  cases: number;
  exactMatch: Estimate;
  wrongShown: Estimate;
  largeCalls: Estimate;
};

/** Each policy's points, by rising dial. */
export function measureSweep({ sweep, cases, setup }: Results): SweepPoint[] {
  const files = new Map(cases.map((result) => [result.id, fileOf(result)]));
  return sweep
    .filter((point) => point.cases.length > 0)
    .sort((a, b) => a.arm.localeCompare(b.arm) || a.dial - b.dial)
    .map(({ arm, dial, cases: tried }) => {
      const sample = createBootstrap(tried, ({ id }) => files.get(id) ?? id, setup.seed);
      return {
        arm,
        dial,
        cases: tried.length,
        exactMatch: sample.ratio(({ first }) => first.right),
        wrongShown: sample.ratio(({ first }) => first.wrong),
        largeCalls: sample.ratio(({ first }) => first.largeCalls),
      };
    });
}
