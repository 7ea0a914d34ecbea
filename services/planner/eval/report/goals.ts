import { type Estimate, unknown } from "../statistics/bootstrap.ts";
import type { Unit } from "./numbers.ts";
import type { Figures } from "./report.ts";

export const wantedCases = 600;
export const toleratedLoss = 0.015;

type Aim = {
  measure: string;
  unit: Unit;
  /** Where the figure would lie if the two things compared did not differ. */
  noDifference: number | null;
  needs: "at least" | "at most" | "above";
  bound: number;
  read(figures: Figures): Estimate | undefined;
};

const gap = { unit: "points", noDifference: 0 } as const;
const half = { unit: "share", noDifference: 1, needs: "at most", bound: 0.5 } as const;
const fall = { unit: "change", noDifference: 0, needs: "at most" } as const;
const replay = ({ replays }: Figures) => replays.find(({ arm }) => arm === "full");
const handoff = ({ speedAblations }: Figures) => speedAblations.find(({ name }) => name === "handoff");

// biome-ignore format: a table reads best with its rows kept short
const aims = {
  "held-out-cases": {
    measure: "Cases from repositories that the table was not fitted on",
    unit: "count", noDifference: null, needs: "at least", bound: wantedCases,
    read: ({ heldOutCases }) => ({ ...unknown, value: heldOutCases }),
  },
  "exact-match": {
    measure: "First-shown exact match, against large only",
    ...gap, needs: "at least", bound: -toleratedLoss,
    read: ({ overall }) => overall.differences.gain.exactMatchOverLarge,
  },
  "large-calls": {
    measure: "Large calls, as a share of large only's",
    ...half,
    read: ({ overall }) => overall.differences.gain.largeCallsRatio,
  },
  "above-random": {
    measure: "First-shown exact match, against random routing",
    ...gap, needs: "above", bound: 0,
    read: ({ overall }) => overall.differences.gain.exactMatchOverRandom,
  },
  "wrong-shown": {
    measure: "Wrong suggestions shown, against large only",
    ...fall, bound: -1 / 3,
    read: ({ overall }) => overall.differences.gain.wrongShownChange,
  },
  "replay-large-calls": {
    measure: "Large calls and warm-ups in typing, as a share of large only's",
    ...half,
    read: (figures) => replay(figures)?.largeCallsRatio,
  },
  "two-tries": {
    measure: "Exact match in two tries, against large only's one",
    ...gap, needs: "above", bound: 0,
    read: ({ overall }) => overall.differences.twoTriesOverLargeOne,
  },
  "warm-latency": {
    measure: "Mean warm latency with the assumed network, against large only",
    ...fall, bound: -0.25,
    read: (figures) => replay(figures)?.warm.withNetwork.meanChange,
  },
  "handoff-passes": {
    measure: "The large tier's decode passes, with the handoff",
    ...fall, bound: -0.25,
    read: (figures) => handoff(figures)?.passesChange,
  },
  "handoff-time": {
    measure: "The large tier's decode time, with the handoff",
    ...fall, bound: 0,
    read: (figures) => handoff(figures)?.decodeMsChange,
  },
  retrieval: {
    measure: "Exact match on cross-file cases, with retrieval",
    ...gap, needs: "at least", bound: 0.05,
    read: ({ accuracyAblations }) =>
      accuracyAblations.find(({ name, subset }) => name === "retrieval" && subset === "cross-file")?.exactMatchGain,
  },
} satisfies Record<string, Aim>;

export type GoalId = keyof typeof aims;

export type Goal = Pick<Aim, "measure" | "unit" | "needs" | "bound"> & {
  id: GoalId;
  estimate: Estimate;
  /** By the point estimate, before rounding. */
  verdict: "met" | "short" | "unmeasured";
  /** Null without an interval. */
  excludesNoDifference: boolean | null;
};

/** Far below any real difference, and above the error of a few sums. */
const epsilon = 1e-9;

function judge(value: number | null, { needs, bound }: Aim): Goal["verdict"] {
  if (value === null) return "unmeasured";
  const margin = needs === "at most" ? bound - value : value - bound;
  return margin > (needs === "above" ? epsilon : -epsilon) ? "met" : "short";
}

export function excludes({ low, high }: Estimate, value: number | null): boolean | null {
  if (low === null || high === null || value === null) return null;
  return low > value + epsilon || high < value - epsilon;
}

export function judgeGoals(figures: Figures): Goal[] {
  return (Object.entries(aims) as [GoalId, Aim][]).map(([id, aim]) => {
    const { unit, needs, bound } = aim;
    const isSplit = id === "held-out-cases" && figures.setup.split;
    const measure = isSplit ? aim.measure.replace("repositories", "files") : aim.measure;
    const estimate = aim.read(figures) ?? unknown;
    const excludesNoDifference = excludes(estimate, aim.noDifference);
    return {
      id,
      measure,
      unit,
      needs,
      bound,
      estimate,
      verdict: judge(estimate.value, aim),
      excludesNoDifference,
    };
  });
}
