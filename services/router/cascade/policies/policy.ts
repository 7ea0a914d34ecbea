import type { GiveUp, TokenScore } from "#proto/pool";
import type { Signs } from "#proto/routing";

export interface Policy {
  /** Of the small answer: the chance that it is right, and from 0 to 1 how much a large call is worth. */
  assess(signs: Signs, scores: readonly TokenScore[]): { chance: number; urgency: number };
  /** The chance that each answer is right, once the large one is in. The likelier is shown. */
  compare(large: Signs, small: Signs | undefined): { large: number; small: number };
  /** An answer with a lower chance is not shown. */
  readonly floor: number;
  /** When each tier may stop early. `cutOff` is the urgency above which the request will be escalated. */
  giveUp(dial: { share: number; cutOff: number }): { small?: GiveUp; large?: GiveUp };
}

/** An answer this improbable is shown by no tier. A higher dial buys a second opinion on more of them. */
export function giveUpHopeless(below: number, share: number): ReturnType<Policy["giveUp"]> {
  if (share >= 1) return {};
  return {
    small: { kind: "product", below: below * Math.min(1, 2 * (1 - share)) ** 2 },
    large: { kind: "product", below },
  };
}
