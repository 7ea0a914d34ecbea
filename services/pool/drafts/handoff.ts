import type { Handoff } from "#proto/pool";
import { type Alignment, align } from "./alignment.ts";

/** The rest of the other tier's answer, from where this one has got to. */
export type Remainder = {
  state: Alignment["state"];
  continuation: string;
  /** The other tier's probability for this stretch of the continuation, whatever the two vocabularies are. */
  probability(start: number, end: number): number;
};

/** Text with no score, which is neither trusted nor dismissed. */
const unscored = 0.5;
const continuationChars = 200;

/** `written` is what this tier has added at its own cursor. */
export function realign({ lead, text, scores, typed }: Handoff, written: string): Remainder | undefined {
  // With the start of the word at the old cursor, a name that is finished differently is one name replaced.
  const stem = /[\p{L}\p{N}_$]*$/u.exec(lead.slice(-40))?.[0] ?? "";
  const alignment = align(stem + typed + written, stem + text);
  if (!alignment || alignment.at < stem.length) return undefined;
  const at = alignment.at - stem.length;
  return {
    state: alignment.state,
    continuation: text.slice(at, at + continuationChars),
    probability(start, end) {
      let product = 1;
      let from = 0;
      for (const score of scores) {
        if (from >= at + end) return product;
        // A token is charged once, where it starts; or at the continuation's start, if it was entered before.
        if (from >= at + start || (start === 0 && score.end > at)) product *= score.probability;
        from = score.end;
      }
      return from >= at + end ? product : product * unscored;
    },
  };
}
