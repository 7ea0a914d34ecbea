import type { CaseResult, Results } from "../results.ts";
import {
  type AccuracyEffect,
  measureAccuracy,
  measureSpeed,
  type SpeedEffect,
} from "../statistics/ablations.ts";
import { type ArmFigures, assumedNetworkMs, fileOf, measureArms } from "../statistics/arms.ts";
import { resamples } from "../statistics/bootstrap.ts";
import { type Differences, measureDifferences } from "../statistics/differences.ts";
import { measureReplays, type ReplayFigures } from "../statistics/replays.ts";
import { measureSweep, type SweepPoint } from "../statistics/sweep.ts";
import { type Answer, answerFor } from "./answer.ts";
import { listCaveats } from "./caveats.ts";
import { type Goal, judgeGoals } from "./goals.ts";

export const reportVersion = 1;

export type Group = {
  name: string;
  cases: number;
  files: number;
  arms: ArmFigures[];
  differences: Differences;
};

export type Figures = Pick<Results, "setup" | "skipped"> & {
  method: { confidence: number; resamples: number; assumedNetworkMs: number };
  overall: Group;
  /** Cases from repositories, or in a split from files, that the routing table was not fitted on. */
  heldOutCases: number;
  /** `cross-file` overlaps the other two. */
  byKind: Group[];
  byRepository: Group[];
  publicSets: (Group & { unknownRetriever: boolean })[];
  sweep: SweepPoint[];
  accuracyAblations: AccuracyEffect[];
  speedAblations: SpeedEffect[];
  replays: ReplayFigures[];
};

/** The JSON output. It holds no source text, and survives `JSON.stringify` unchanged. */
export type Report = {
  version: typeof reportVersion;
  answer: Answer;
  caveats: string[];
  goals: Goal[];
} & Figures;

export function summarise(results: Results): Report {
  const { setup, cases, skipped } = results;
  const { seed } = setup;
  const group = (name: string, members: CaseResult[]): Group => ({
    name,
    cases: members.length,
    files: new Set(members.map(fileOf)).size,
    arms: measureArms(members, seed),
    differences: measureDifferences(members, seed),
  });
  const hasCases = ({ cases }: Group): boolean => cases > 0;
  const where = (name: string, belongs: (result: CaseResult) => boolean): Group =>
    group(name, cases.filter(belongs));
  const repositories = [...new Set(cases.map(({ source }) => source))].sort();

  const figures: Figures = {
    setup,
    method: { confidence: 0.95, resamples, assumedNetworkMs },
    overall: group("all", cases),
    heldOutCases: cases.filter(({ source }) => setup.split || !setup.fittedOn?.repositories.includes(source))
      .length,
    byKind: [
      where("line", ({ kind }) => kind === "line"),
      where("statement", ({ kind }) => kind === "statement"),
      where("cross-file", ({ crossFile }) => crossFile),
    ].filter(hasCases),
    byRepository: repositories.map((name) => where(name, ({ source }) => source === name)),
    publicSets: results.publicSets
      .map((set) => ({ ...group(set.name, set.cases), unknownRetriever: set.unknownRetriever ?? false }))
      .filter(hasCases),
    sweep: measureSweep(results),
    accuracyAblations: results.accuracyAblations.flatMap((ablation) => measureAccuracy(ablation, seed)),
    speedAblations: results.speedAblations.flatMap((ablation) => measureSpeed(ablation, seed)),
    replays: measureReplays(results.replays, seed),
    skipped,
  };
  const goals = judgeGoals(figures);
  return {
    version: reportVersion,
    answer: answerFor(figures, goals),
    caveats: listCaveats(figures),
    goals,
    ...figures,
  };
}
