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
  giveUp(cutOff: number): { small?: GiveUp; large?: GiveUp };
}

/**
 * An answer this improbable would not be shown, so the rest of it is not worth waiting for. A table is fitted on
 * answers that were stopped in the same way, and so knows which of them the large tier may yet get right.
 */
export const hopeless = {
  small: { kind: "product", below: 0.002 },
  large: { kind: "product", below: 0.005 },
} as const;
