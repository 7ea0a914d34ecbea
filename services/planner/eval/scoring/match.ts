import { distance } from "fastest-levenshtein";
import type { Attempt } from "../results.ts";

/** Text as RepoEval compares it: each line stripped, and blank lines dropped. */
function normalise(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "")
    .join("\n");
}

/** The length of the shortest start of `target` that holds as many visible characters as `start`. */
function lengthCovered(start: string, target: string): number {
  const visible = start.match(/\S/g)?.length ?? 0;
  return ([...target.matchAll(/\S/g)][visible - 1]?.index ?? -1) + 1;
}

/** A true start of the target is neither right nor wrong, and saves its own length. Nothing shown is a miss. */
export function score(
  shown: string,
  target: string,
): Pick<Attempt, "right" | "wrong" | "savedChars" | "editSimilarity"> {
  const [answer, truth] = [normalise(shown), normalise(target)];
  if (answer === "") return { right: false, wrong: false, savedChars: 0, editSimilarity: 0 };
  if (answer === truth) return { right: true, wrong: false, savedChars: target.length, editSimilarity: 1 };
  const wrong = !truth.startsWith(answer);
  return {
    right: false,
    wrong,
    savedChars: wrong ? 0 : lengthCovered(answer, target),
    editSimilarity: 1 - distance(answer, truth) / Math.max(answer.length, truth.length),
  };
}
