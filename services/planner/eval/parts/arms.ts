import type { Arm } from "../results.ts";
import type { Variant } from "../stage/player.ts";

/** `large` comes before the cascades, so that its call is the one that sets the large tier's window. */
export const arms = {
  small: { tier: "small", secondTry: true },
  large: { tier: "large", secondTry: true },
  confidence: { routing: { policy: "confidence" }, secondTry: true },
  gain: { routing: { policy: "gain" } },
  full: { routing: { policy: "gain" }, secondTry: true },
} satisfies Record<Arm, Variant>;

export const armNames = Object.keys(arms) as Arm[];
