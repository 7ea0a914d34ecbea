import type { DialState, DialStep } from "#proto/limiting";

/** Why the large tier is called. `stand-in` is for a small tier that cannot answer. */
export type Cause = "doubt" | "rejected" | "manual" | "stand-in" | "warm-up";

const remembered = 512;
/** Until there is traffic, urgencies are taken to be spread evenly, with the weight of this many requests. */
const assumed = Array.from({ length: 32 }, (_, index) => (index + 0.5) / 32);
/** A surplus or a debt of calls is evened out over about this many requests. */
const horizon = 32;
/** How many calls the large tier may be behind its share, or ahead of it. A rejection may take it twice as far. */
const slack = 6;
const goldenRatio = (1 + Math.sqrt(5)) / 2;

/**
 * Keeps the large tier's calls at a share of the requests. Calls with any other cause come first, and the most
 * urgent doubts get what is left. Urgencies run from 0, for a call that is not worth making, to 1.
 */
export class Dial {
  /** May be changed at any time. */
  share: number;
  /** Told of each step that is taken here, for other routers to `replay`. */
  onStep: (step: DialStep) => void = () => {};
  readonly #isOverBudget: () => boolean;
  #urgencies: number[] = [];
  #steps = 0;
  #credit = 0;
  #claimedShare = 0;
  #tieBreak = 0;

  constructor(share: number, isOverBudget = () => false) {
    this.#isOverBudget = isOverBudget;
    this.share = share;
  }

  /** Each request that needs a model earns its share of a call. */
  earn(): void {
    this.#take("earn");
  }

  canAfford(cause: Cause): boolean {
    if (this.#isOverBudget()) return false;
    const mostDebt = cause === "rejected" ? 2 * slack : slack;
    return this.share >= 1 || (this.share > 0 && this.#credit - 1 >= -mostDebt);
  }

  /** Doubts more urgent than this are worth a call. */
  cutOff(): number {
    if (this.share >= 1) return -1;
    const left = this.share > 0 ? this.share - this.#claimedShare + this.#credit / horizon : 0;
    if (left <= 0) return 1;
    const sorted = new Float64Array(assumed.concat(this.#urgencies)).sort();
    return sorted[sorted.length - 1 - Math.floor(left * sorted.length)] ?? 0;
  }

  /** Notes a doubt, and says whether it is above `cutOff`. Equal ones are told apart, so that some can be. */
  judge(urgency: number, cutOff: number): boolean {
    this.#take(urgency);
    return (this.#urgencies.at(-1) ?? urgency) > cutOff;
  }

  spend(cause: Cause): void {
    this.#take(cause);
  }

  /** Dials that have replayed the same steps decide alike. */
  replay(step: DialStep): void {
    this.#steps++;
    if (typeof step === "number") {
      this.#tieBreak = (this.#tieBreak + goldenRatio) % 1;
      this.#urgencies.push(step * (1 - this.#tieBreak * 1e-9));
      if (this.#urgencies.length > remembered) this.#urgencies.shift();
    } else if (step === "earn") {
      this.#credit = Math.min(slack, this.#credit + this.share);
      this.#claimedShare -= this.#claimedShare / horizon;
    } else {
      // Manual requests are never refused, so their debt is bounded: a run of them must not shut out rejections.
      const least = step === "manual" ? Math.min(this.#credit, -slack) : -2 * slack;
      this.#credit = Math.max(least, this.#credit - 1);
      if (step !== "doubt") this.#claimedShare += 1 / horizon;
    }
  }

  state(): DialState {
    const numbers = { credit: this.#credit, claimedShare: this.#claimedShare, tieBreak: this.#tieBreak };
    return { steps: this.#steps, ...numbers, urgencies: [...this.#urgencies] };
  }

  /** Takes over from a dial that has seen more. */
  adopt({ steps, credit, claimedShare, tieBreak, urgencies }: DialState): void {
    if (steps <= this.#steps) return;
    this.#steps = steps;
    this.#credit = credit;
    this.#claimedShare = claimedShare;
    this.#tieBreak = tieBreak;
    this.#urgencies = urgencies.slice(-remembered);
  }

  #take(step: DialStep): void {
    this.replay(step);
    this.onStep(step);
  }
}
