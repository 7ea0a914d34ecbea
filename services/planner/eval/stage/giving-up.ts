import type { Generated, GiveUp } from "#proto/pool";
import type { Rig } from "../rig.ts";

/**
 * A whole answer, as a pool would have left it on finding it hopeless: the router routes such an answer differently.
 * Giving up after the first tokens changes no decision, so that answer stays whole and the arms share what follows.
 */
export function giveUpOn(
  answer: Generated,
  rule: GiveUp | undefined,
  shouldGiveUp: Rig["shouldGiveUp"],
): Generated {
  if (rule?.kind !== "product") return answer;
  // The last token finished the answer, which is then never given up.
  for (const [index, { end }] of answer.scores.slice(0, -1).entries()) {
    const [text, scores] = [answer.text.slice(0, end), answer.scores.slice(0, index + 1)];
    if (shouldGiveUp(rule, text, scores)) return { ...answer, text, scores, finish: "doubt" };
  }
  return answer;
}
