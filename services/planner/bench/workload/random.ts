import { createHash } from "node:crypto";

/** Returns a whole number from 0 up to, but not including, `bound`. */
export type Random = (bound: number) => number;

/** A Lehmer generator. Each `purpose` has its own sequence, so one workload's size never moves another. */
export function seededRandom(seed: number, purpose: string): Random {
  const modulus = 2 ** 31 - 1;
  let state = createHash("sha256").update(`${purpose}:${seed}`).digest().readUInt32BE() % (modulus - 1);
  state += 1;
  return (bound) => {
    state = (state * 48_271) % modulus;
    return Math.floor((state / modulus) * bound);
  };
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const left = [...items];
  return items.flatMap(() => left.splice(random(left.length), 1));
}
