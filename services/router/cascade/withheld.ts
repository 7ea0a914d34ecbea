import type { Question } from "../question.ts";
import { productOf } from "./attempt.ts";
import type { Policy } from "./policies/policy.ts";

/**
 * Whether the developer is typing along an answer that was too unlikely to show, and has not yet reached its
 * doubtful part. A model would say the same again, so staying quiet needs no call, just as a remainder needs none.
 */
export function followsWithheld({ request, earlier }: Question, { floor }: Policy): boolean {
  if (!earlier?.withheld || request.trigger === "manual" || request.explain || request.overrides)
    return false;
  const { text, typed, scores } = earlier.handoff;
  if (typed === "" || !text.startsWith(typed)) return false;
  const lineEnd = typed.length + (/^.*/.exec(text.slice(typed.length))?.[0].length ?? 0);
  // Typing part of a token may have settled it, so only those not yet begun count.
  const ahead = scores.filter((_, index) => {
    const start = scores[index - 1]?.end ?? 0;
    return start >= typed.length && start <= lineEnd;
  });
  // A probability runs below the chance of being right, so this is well under the floor.
  return productOf(ahead) < floor / 3;
}
