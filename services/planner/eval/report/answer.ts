import { type Estimate, unknown } from "../statistics/bootstrap.ts";
import { excludes, type Goal, type GoalId, toleratedLoss } from "./goals.ts";
import { counted, formatEstimate, formatNumber } from "./numbers.ts";
import type { Figures } from "./report.ts";

/** To "is this worth it on our code?". */
export type Answer = { verdict: "yes" | "probably" | "no" | "unknown"; headline: string; reasons: string[] };

/** Below these, the intervals are too wide to decide by, and a bootstrap's own are too narrow to trust. */
const least = { cases: 200, files: 15 };

function decide({ overall, heldOutCases }: Figures, goals: Goal[]): Omit<Answer, "reasons"> {
  const verdictOn = (id: GoalId) => goals.find((goal) => goal.id === id)?.verdict;
  const { gain, largeOverSmall } = overall.differences;
  const paired = Math.min(
    ...["gain", "large"].map((name) => overall.arms.find(({ arm }) => arm === name)?.cases ?? 0),
  );
  if (paired === 0) {
    return {
      verdict: "unknown",
      headline: "This run cannot tell: it did not compare the cascade with the large model.",
    };
  }
  if (paired < least.cases || overall.files < least.files) {
    const have = `${counted(paired, "case")} in ${counted(overall.files, "file")}`;
    return {
      verdict: "unknown",
      headline: `Too few cases to tell: ${have}, and it takes ${least.cases} in ${least.files}.`,
    };
  }
  if (largeOverSmall.high !== null && largeOverSmall.high <= toleratedLoss) {
    return {
      verdict: "no",
      headline: "No: on this code the small model alone does about as well as the large one.",
    };
  }
  if (verdictOn("exact-match") !== "met") {
    const loss = formatNumber(-(gain.exactMatchOverLarge.value ?? 0), "points").slice(1);
    return {
      verdict: "no",
      headline: `Not at this dial: the cascade gives up ${loss} of the large model's exact match.`,
    };
  }
  if (verdictOn("large-calls") !== "met") {
    return {
      verdict: "no",
      headline:
        "Not at this dial: the cascade keeps the large model's quality, but needs over half its calls.",
    };
  }
  const claim = "the cascade keeps the large model's quality for at most half its calls";
  if (heldOutCases < overall.cases) {
    return {
      verdict: "probably",
      headline: `Probably: ${claim}, but its table was fitted on a repository under test.`,
    };
  }
  return (gain.exactMatchOverLarge.low ?? -1) >= -toleratedLoss
    ? { verdict: "yes", headline: `Yes: ${claim}.` }
    : { verdict: "probably", headline: `Probably: ${claim}, though the interval allows a larger loss.` };
}

function listReasons({ overall, replays }: Figures): string[] {
  const { gain, largeOverSmall } = overall.differences;
  const share = (name: string, field: "exactMatch" | "wrongShown"): string =>
    formatNumber(overall.arms.find(({ arm }) => arm === name)?.[field].value ?? null, "share");
  const points = (estimate: Estimate): string =>
    formatEstimate(estimate, "points") + (excludes(estimate, 0) ? "" : ", which may be chance");
  const warm = replays.find(({ arm }) => arm === "full")?.warm;
  const latency = warm?.measured.meanChange ?? unknown;
  const sentences: [Estimate, string][] = [
    [
      gain.exactMatchOverLarge,
      `The cascade's first suggestion is exactly right in ${share("gain", "exactMatch")} of cases, and the large ` +
        `model's in ${share("large", "exactMatch")}: ${points(gain.exactMatchOverLarge)}.`,
    ],
    [
      gain.largeCallsRatio,
      `It makes ${formatEstimate(gain.largeCallsRatio, "share")} of the large model's calls.`,
    ],
    [
      gain.exactMatchOverRandom,
      `Against spending those calls at random: ${points(gain.exactMatchOverRandom)}.`,
    ],
    [
      gain.wrongShownChange,
      `It shows a wrong suggestion in ${share("gain", "wrongShown")} of cases, against ${share("large", "wrongShown")}.`,
    ],
    [
      largeOverSmall,
      `The small model alone is right in ${share("small", "exactMatch")}. The large one, against it: ${points(largeOverSmall)}.`,
    ],
    [
      latency,
      `The mean wait in warm typing, as measured, against the large model's: ${formatEstimate(latency, "change")}.`,
    ],
  ];
  return sentences.flatMap(([estimate, sentence]) => (estimate.value === null ? [] : [sentence]));
}

export const answerFor = (figures: Figures, goals: Goal[]): Answer => ({
  ...decide(figures, goals),
  reasons: listReasons(figures),
});
