import type { Stretch } from "../case.ts";
import { type Repository, stretchesOf } from "./repository.ts";

/**
 * Stretches that hold `cases` cases, or as many as there are. The repositories take turns, so any first few are a
 * fair sample, and asking for more extends the list. With `crossFile`, every case uses a name from another file.
 */
export async function cutStretches(
  repositories: Repository[],
  options: { cases: number; seed: number; crossFile?: boolean | undefined },
): Promise<Stretch[]> {
  const turns = repositories
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((repository) => stretchesOf(repository, options));
  const stretches: Stretch[] = [];
  let missing = options.cases;
  for (let turn = turns.shift(); turn && missing > 0; turn = turns.shift()) {
    const { done, value: stretch } = await turn.next();
    if (done) continue;
    stretches.push({ ...stretch, cases: stretch.cases.slice(0, missing) });
    missing -= stretch.cases.length;
    turns.push(turn);
  }
  return stretches;
}
