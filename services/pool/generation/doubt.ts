import type { GiveUp, TokenScore } from "#proto/pool";

/** Whether the rule is met by an unfinished answer. `text` starts at the cursor. */
export function shouldGiveUp(rule: GiveUp, text: string, scores: readonly TokenScore[]): boolean {
  if (rule.kind === "first-mean") {
    const first = scores.filter((score) => !score.masked).slice(0, rule.tokens);
    const sum = first.reduce((total, score) => total + score.probability, 0);
    return first.length === rule.tokens && sum < rule.below * rule.tokens;
  }
  // The first line is the first with any text, and the token that ends it counts.
  const lineEnd = /^\s*.*/.exec(text)?.[0].length ?? 0;
  let product = 1;
  for (const { end, probability } of scores) {
    product *= probability;
    if (end > lineEnd) break;
  }
  return product < rule.below;
}
