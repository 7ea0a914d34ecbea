import type { Alignment } from "./alignment.ts";
import { type Match, matchLengths } from "./lookup.ts";

/** Draft tokens that tend to fare alike. */
export type DraftClass =
  /** It only repeats what healing took off. */
  | { kind: "tail" }
  | { kind: Match["kind"]; matchedChars: number }
  /** From the other tier, which gave it this probability. */
  | { kind: Alignment["state"]; probability: number };

/** Each observation fades the earlier ones by this much: a memory of about fifty tokens a class. */
const fade = 0.98;
const priorWeights = { lookup: 4, handoff: 12 };

const probabilityLevels = [0, 0.25, 0.5, 0.75, 0.93];
/** By probability level. Smoothed from about 450 tokens on the tiny preset. A pair's own counts soon outweigh them. */
const handoffPriors: Record<Alignment["state"], number[]> = {
  following: [0.33, 0.65, 0.8, 0.94, 0.98],
  rejoined: [0.15, 0.35, 0.4, 0.5, 0.8],
  adrift: [0.05, 0.1, 0.12, 0.2, 0.2],
};

function describe(token: DraftClass): { key: string; prior: number; weight: number } {
  if ("probability" in token) {
    const level = probabilityLevels.findLastIndex((least) => least <= token.probability);
    const prior = handoffPriors[token.kind][level] ?? 0;
    return { key: `${token.kind} ${level}`, prior, weight: priorWeights.handoff };
  }
  if (token.kind === "tail") return { key: token.kind, prior: 0.8, weight: priorWeights.lookup };
  const level = matchLengths.findLastIndex((length) => length <= token.matchedChars);
  return { key: `${token.kind} ${level}`, prior: 0.25 + 0.1 * level, weight: priorWeights.lookup };
}

const unseen = { agreed: 0, seen: 0 };

/** How often the model has lately agreed with each class of draft token, given that it agreed so far. */
export class Acceptance {
  readonly #counts = new Map<string, typeof unseen>();

  chance(token: DraftClass): number {
    const { key, prior, weight } = describe(token);
    const { agreed, seen } = this.#counts.get(key) ?? unseen;
    return (agreed + prior * weight) / (seen + weight);
  }

  observe(token: DraftClass, right: boolean): void {
    const { key } = describe(token);
    const { agreed, seen } = this.#counts.get(key) ?? unseen;
    this.#counts.set(key, { agreed: agreed * fade + Number(right), seen: seen * fade + 1 });
  }
}
