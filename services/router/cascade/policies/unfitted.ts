import type { Signs } from "#proto/routing";
import { hopeless, type Policy } from "./policy.ts";

const floor = 0.005;
/** Above this a second opinion seldom differs. */
const sure = 0.9;
const brokenSyntaxFactor = 0.2;
/** The large answer is shown unless the small one is this many times as probable. */
const largeAdvantage = 3;

function chanceOf(signs: Signs | undefined): number {
  if (!signs || signs.empty) return 0;
  return (signs.product ?? 0) * (signs.breaksSyntax ? brokenSyntaxFactor : 1);
}

/** For a pair of models with no table: quiet when the answer is very improbable, else escalate the least sure. */
export const unfittedPolicy: Policy = {
  floor,
  assess(signs) {
    const chance = chanceOf(signs);
    if (signs.definesTypedName) return { chance, urgency: 1 };
    const lost = (signs.product ?? 0) < floor;
    return { chance, urgency: lost || chance > sure ? 0 : 1 - Math.sqrt(chance) };
  },
  compare(large, small) {
    const [ofLarge, ofSmall] = [chanceOf(large), chanceOf(small)];
    return { large: ofLarge, small: ofSmall / largeAdvantage };
  },
  giveUp: () => hopeless,
};
