import { type Match, matchLengths } from "./lookup.ts";

/** Draft tokens that tend to fare alike. `tail` tokens only repeat what healing took off. */
export type DraftClass = { kind: Match["kind"] | "tail"; matchedChars: number };

/** Each observation fades the earlier ones by this much: a memory of about fifty tokens a class. */
const fade = 0.98;
const priorWeight = 4;

const levelOf = (matchedChars: number): number =>
  matchLengths.findLastIndex((length) => length <= matchedChars);

/** How often the model has lately agreed with each class of draft token, given that it agreed so far. */
export class Acceptance {
  readonly #counts = new Map<string, { agreed: number; seen: number }>();

  chance(token: DraftClass): number {
    const prior = token.kind === "tail" ? 0.8 : 0.25 + 0.1 * levelOf(token.matchedChars);
    const { agreed, seen } = this.#countsOf(token);
    return (agreed + prior * priorWeight) / (seen + priorWeight);
  }

  observe(token: DraftClass, agreed: boolean): void {
    const counts = this.#countsOf(token);
    counts.agreed = counts.agreed * fade + (agreed ? 1 : 0);
    counts.seen = counts.seen * fade + 1;
  }

  #countsOf({ kind, matchedChars }: DraftClass): { agreed: number; seen: number } {
    const key = kind === "tail" ? kind : `${kind} ${levelOf(matchedChars)}`;
    const counts = this.#counts.get(key) ?? { agreed: 0, seen: 0 };
    this.#counts.set(key, counts);
    return counts;
  }
}
