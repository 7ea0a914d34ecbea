import type { Tier } from "#proto/completion";
import type { Generated, TokenScore } from "#proto/pool";
import { nothing, type Verdict } from "../answer.ts";

/** One tier's go at a request. */
export type Attempt = Pick<Generated, "scores"> & {
  tier: Tier;
  finish: Generated["finish"] | "busy" | "unavailable";
  /** As the model wrote it. */
  output: string;
  /** What clean-up left of that. Empty too if it is a suggestion that the developer has `refused`. */
  text: string;
  refused: boolean;
};

/** The tier gave its opinion, even if that was to say nothing. */
export function isFinished({ finish }: Attempt): boolean {
  return finish === "stop" || finish === "end" || finish === "length" || finish === "doubt";
}

/** Shows the attempt for `reason`, or says why there is nothing to show. */
export function show(attempt: Attempt, reason: string): Verdict {
  const { tier, finish, text, scores, output } = attempt;
  if (finish === "cancelled") return nothing("superseded");
  if (text === "" && !isFinished(attempt)) return nothing(finish);
  if (text === "") return nothing(attempt.refused ? "refused" : "nothing-useful");
  const confidence = confidenceOf(scores, endInOutput(text, output));
  return { text, source: tier, reason: finish === "deadline" ? "deadline" : reason, confidence };
}

/** Clean-up changes white space and cuts the end, so the other characters say where the shown text stops. */
export function endInOutput(shown: string, output: string): number {
  const visible = shown.replace(/\s/g, "").length;
  return ([...output.matchAll(/\S/g)][visible - 1]?.index ?? output.length - 1) + 1;
}

/** The tokens that wrote the first `length` characters, and the one that ended them. */
export function scoresUpTo(scores: readonly TokenScore[], length: number): readonly TokenScore[] {
  const last = scores.findIndex((score) => score.end > length);
  return last < 0 ? scores : scores.slice(0, last + 1);
}

export function productOf(scores: readonly TokenScore[]): number {
  return scores.reduce((product, score) => product * score.probability, 1);
}

/**
 * Tokens that only repeat typed text have no score. The one that finishes it can read 1 because it had no
 * rival, so it may lower the product but is not evidence by itself.
 */
export function confidenceOf(scores: readonly TokenScore[], length: number): number | null {
  const counted = scoresUpTo(scores, length);
  return counted.every((score) => score.masked) ? null : productOf(counted);
}
