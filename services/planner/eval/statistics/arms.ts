import type { Arm, Attempt, CaseFacts, CaseResult } from "../results.ts";
import { type Bootstrap, type Column, createBootstrap, type Estimate, one, unknown } from "./bootstrap.ts";

/** What MCCom assumes that a call to a cloud model adds. */
export const assumedNetworkMs = 200;

export type RowName = Arm | "large-two-tries" | "random-as-confidence" | "random-as-gain";

/** Shares run from 0 to 1. All but the two that say otherwise are of first tries. */
export type ArmFigures = {
  arm: RowName;
  cases: number;
  exactMatch: Estimate;
  /** Unknown for an arm that takes one try. */
  withinTwoTries: Estimate;
  editSimilarity: Estimate;
  wrongShown: Estimate;
  /** Of the targets' characters. */
  savedChars: Estimate;
  passAt1: Estimate;
  /** For each case. */
  largeCalls: Estimate;
  largeCallsInTwoTries: Estimate;
  modelMs: Estimate;
  modelMsWithNetwork: Estimate;
};

export const fileOf = ({ source, file }: CaseFacts): string => `${source}\n${file}`;

/** Comparisons are paired, so they keep only the cases that all their arms have tried. */
export function sampleOf(
  cases: CaseResult[],
  arms: Arm[],
  seed: number,
): Bootstrap<CaseResult> & { cases: number } {
  const tried = cases.filter((result) => arms.every((arm) => result.arms[arm]));
  return { ...createBootstrap(tried, fileOf, seed), cases: tried.length };
}

export function first(arm: Arm, read: Column<Attempt>): Column<CaseResult> {
  return ({ arms }) => arms[arm] && read(arms[arm].first);
}

export const right = (arm: Arm): Column<CaseResult> => first(arm, (attempt) => attempt.right);
export const calls = (arm: Arm): Column<CaseResult> => first(arm, (attempt) => attempt.largeCalls);

export function rightInTwo(arm: Arm): Column<CaseResult> {
  return ({ arms }) => arms[arm]?.first.right || arms[arm]?.second?.right;
}

type Reader = (read: Column<Attempt>, per?: Column<CaseResult>) => Estimate;

function firstTryFigures(arm: RowName, cases: number, mean: Reader, ran: Column<CaseResult>): ArmFigures {
  return {
    arm,
    cases,
    exactMatch: mean((attempt) => attempt.right),
    withinTwoTries: unknown,
    editSimilarity: mean((attempt) => attempt.editSimilarity),
    wrongShown: mean((attempt) => attempt.wrong),
    savedChars: mean(
      (attempt) => attempt.savedChars,
      (result) => result.targetChars,
    ),
    passAt1: mean((attempt) => attempt.passed, ran),
    largeCalls: mean((attempt) => attempt.largeCalls),
    largeCallsInTwoTries: unknown,
    modelMs: mean((attempt) => attempt.modelMs),
    modelMsWithNetwork: mean((attempt) => attempt.modelMs + assumedNetworkMs * attempt.largeCalls),
  };
}

/** Where any arm's program was run, an arm that showed nothing has failed. */
const wasRun = (result: CaseResult): boolean =>
  Object.values(result.arms).some((trial) => trial.first.passed !== undefined);

function measured(cases: CaseResult[], arm: Arm, seed: number): ArmFigures[] {
  const sample = sampleOf(cases, [arm], seed);
  const hasPrograms = cases.some((result) => result.arms[arm]?.first.passed !== undefined);
  const ran = (result: CaseResult): boolean => hasPrograms && wasRun(result);
  const figures = firstTryFigures(arm, sample.cases, (read, per) => sample.ratio(first(arm, read), per), ran);
  if (arm !== "full" && !cases.some((result) => result.arms[arm]?.second)) return [figures];
  const twice = {
    ...figures,
    withinTwoTries: sample.ratio(rightInTwo(arm)),
    largeCallsInTwoTries: sample.ratio(
      ({ arms }) => (arms[arm]?.first.largeCalls ?? 0) + (arms[arm]?.second?.largeCalls ?? 0),
    ),
  };
  return arm === "large" ? [figures, { ...twice, arm: "large-two-tries" }] : [twice];
}

/**
 * The expected total when each case goes to the large model by chance, as often as `arm` sends one. That chance is
 * taken from the same totals, so a resample has its own.
 */
export function randomTotal(
  arm: Arm,
  read: Column<Attempt>,
): (total: (column: Column<CaseResult>) => number) => number {
  const [small, large, made, most] = [first("small", read), first("large", read), calls(arm), calls("large")];
  return (total) => {
    const chance = Math.min(1, total(made) / total(most));
    return (1 - chance) * total(small) + chance * total(large);
  };
}

function random(cases: CaseResult[], arm: "confidence" | "gain", seed: number): ArmFigures {
  const sample = sampleOf(cases, ["small", "large", arm], seed);
  const mean: Reader = (read, per = one) => {
    const expected = randomTotal(arm, read);
    return sample.estimate((total) => expected(total) / total(per));
  };
  return firstTryFigures(`random-as-${arm}`, sample.cases, mean, wasRun);
}

/** A row for each arm that has cases. */
export function measureArms(cases: CaseResult[], seed: number): ArmFigures[] {
  return [
    ...measured(cases, "small", seed),
    ...measured(cases, "large", seed),
    ...measured(cases, "confidence", seed),
    random(cases, "confidence", seed),
    ...measured(cases, "gain", seed),
    random(cases, "gain", seed),
    ...measured(cases, "full", seed),
  ].filter((figures) => figures.cases > 0);
}
