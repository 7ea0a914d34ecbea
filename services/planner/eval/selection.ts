import type { Stretch } from "./case.ts";
import { digest } from "./digest.ts";

export const countCases = (stretches: Stretch[]): number =>
  stretches.reduce((sum, { cases }) => sum + cases.length, 0);

/** The first `count` cases, in their stretches. */
export function takeCases(stretches: Stretch[], count: number): Stretch[] {
  let left = count;
  return stretches.flatMap((stretch) => {
    const cases = stretch.cases.slice(0, left);
    left -= cases.length;
    return cases.length > 0 ? [{ ...stretch, cases }] : [];
  });
}

export type Half = "fit" | "test";

/**
 * Keeps the stretches of one half of the files. A file's half follows from its path and the seed alone, and a
 * file is not tested on when a near copy of it may have been fitted on.
 */
export function keepHalf(stretches: Stretch[], half: Half, seed: number): Stretch[] {
  const isFitted = (path: string): boolean => digest([seed, path]) < "8";
  return stretches.filter(({ path, hidden }) =>
    half === "fit" ? isFitted(path) : ![path, ...hidden].some(isFitted),
  );
}
