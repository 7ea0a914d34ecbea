import type { AccuracyAblation, Attempt, SpeedAblation } from "../results.ts";
import { fileOf } from "./arms.ts";
import { type Column, createBootstrap, type Estimate, one } from "./bootstrap.ts";

/** Each `Gain` is the share with the switch on, less the share with it off. */
export type AccuracyEffect = Pick<AccuracyAblation, "name" | "arm"> & {
  subset: "all" | "cross-file";
  cases: number;
  exactMatchOn: Estimate;
  exactMatchOff: Estimate;
  exactMatchGain: Estimate;
  wrongShownGain: Estimate;
  savedCharsGain: Estimate;
};

/** Each `Change` is relative to the same calls without the stage. */
export type SpeedEffect = Pick<SpeedAblation, "name"> & {
  calls: number;
  passesOn: Estimate;
  passesOff: Estimate;
  passesChange: Estimate;
  decodeMsOn: Estimate;
  decodeMsOff: Estimate;
  decodeMsChange: Estimate;
  sameText: Estimate;
};

type Switched = AccuracyAblation["cases"][number];
type Pair = SpeedAblation["pairs"][number];

function effectOn(cases: Switched[], seed: number): Omit<AccuracyEffect, "name" | "arm" | "subset"> {
  const sample = createBootstrap(cases, fileOf, seed);
  const gain = (read: (attempt: Attempt) => number | boolean, per: Column<Switched> = one): Estimate =>
    sample.ratio(({ on, off }) => Number(read(on)) - Number(read(off)), per);
  return {
    cases: cases.length,
    exactMatchOn: sample.ratio(({ on }) => on.right),
    exactMatchOff: sample.ratio(({ off }) => off.right),
    exactMatchGain: gain((attempt) => attempt.right),
    wrongShownGain: gain((attempt) => attempt.wrong),
    savedCharsGain: gain(
      (attempt) => attempt.savedChars,
      (result) => result.targetChars,
    ),
  };
}

/** A search is judged on the cases that need another file too, and on those alone if there are no others. */
export function measureAccuracy({ name, arm, cases }: AccuracyAblation, seed: number): AccuracyEffect[] {
  const searches = name === "retrieval" || name === "second-search";
  const crossFile = searches ? cases.filter((result) => result.crossFile) : [];
  const subsets = [
    ["all", crossFile.length < cases.length ? cases : []],
    ["cross-file", crossFile],
  ] as const;
  return subsets.flatMap(([subset, chosen]) =>
    chosen.length > 0 ? [{ name, arm, subset, ...effectOn([...chosen], seed) }] : [],
  );
}

export function measureSpeed({ name, pairs }: SpeedAblation, seed: number): SpeedEffect[] {
  if (pairs.length === 0) return [];
  const sample = createBootstrap(pairs, (pair) => pair.file, seed);
  function compare(field: "decodePasses" | "decodeMs"): [Estimate, Estimate, Estimate] {
    const [on, off] = [(pair: Pair) => pair.on[field], (pair: Pair) => pair.off[field]];
    return [sample.ratio(on), sample.ratio(off), sample.estimate((total) => total(on) / total(off) - 1)];
  }
  const [passesOn, passesOff, passesChange] = compare("decodePasses");
  const [decodeMsOn, decodeMsOff, decodeMsChange] = compare("decodeMs");
  const times = { decodeMsOn, decodeMsOff, decodeMsChange };
  const sameText = sample.ratio((pair) => pair.sameText);
  return [{ name, calls: pairs.length, passesOn, passesOff, passesChange, ...times, sameText }];
}
