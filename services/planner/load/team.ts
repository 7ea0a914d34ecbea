import type { CompletionRequest } from "#proto/completion";
import { type Script, scriptKeystrokes } from "./keystrokes.ts";

export type Shape = Pick<CompletionRequest, "deadlineMs" | "overrides">;

/** While typing. */
const keystrokesPerSecond = 4;
const leastRegulars = 4;
/** A burst is more people typing, and not the same people typing faster than anyone can. */
const leastGapMs = 200;

/** Types the scripts in turn, each starting at a place of their own so that they do not all change file together. */
export class Developer {
  readonly number: number;
  readonly key: string | undefined;
  /** Requests that have not been answered. */
  waiting = 0;
  typedAtMs = Number.NEGATIVE_INFINITY;
  readonly #scripts: readonly Script[];
  #typed: number;

  constructor(number: number, key: string | undefined, scripts: readonly Script[]) {
    this.number = number;
    this.key = key;
    this.#scripts = scripts;
    this.#typed = number * 37 * scriptKeystrokes + ((number * 31) % scriptKeystrokes);
  }

  /** The body of the next request. */
  type(shape: Shape): Buffer {
    const typed = this.#typed++;
    const script = this.#scripts[Math.floor(typed / scriptKeystrokes) % this.#scripts.length];
    const cursor = script?.keystrokes[typed % scriptKeystrokes];
    if (!cursor) throw new Error("A script is too short.");
    // With keys off everyone is one user, and only the path tells documents apart.
    const head = JSON.stringify({ ...shape, path: `${this.number}/${script.path}` });
    return Buffer.concat([Buffer.from(`${head.slice(0, -1)},`), cursor]);
  }
}

/** Says whose keystroke each arrival is. It never delays one. */
export class Team {
  readonly #developers: Developer[];
  #turn = 0;

  constructor(keys: readonly (string | undefined)[], scripts: readonly Script[]) {
    this.#developers = keys.map((key, number) => new Developer(number, key, scripts));
  }

  /** As many as it takes to type at this rate. */
  regulars(perSecond: number): Developer[] {
    return this.#developers.slice(0, Math.max(leastRegulars, Math.ceil(perSecond / keystrokesPerSecond)));
  }

  /**
   * The next regular who is free, or else a colleague. A keystroke of one who waits would cancel the earlier
   * request, and so take load off the server. That happens only when nobody is free.
   */
  next(regulars: readonly Developer[], nowMs: number): Developer {
    const isFree = ({ waiting, typedAtMs }: Developer): boolean =>
      waiting === 0 && nowMs - typedAtMs >= leastGapMs;
    for (const _ of regulars) {
      const developer = regulars[this.#turn++ % regulars.length];
      if (developer && isFree(developer)) return developer;
    }
    const all = this.#developers;
    const other = all.find(isFree) ?? all[this.#turn++ % all.length];
    if (!other) throw new Error("A team needs a developer.");
    return other;
  }
}
