import { seededRandom, shuffled } from "../../bench/workload/random.ts";
import type { Task } from "./formats.ts";

/** More would share more of a cold prompt's cost, but leave fewer files for the intervals to resample. */
const tasksInTurn = 4;

/** Takes `size` from each list in turn, until all are used up. */
function interleave<T>(lists: T[][], size: number): T[] {
  const turns = Math.ceil(lists.reduce((most, list) => Math.max(most, list.length), 0) / size);
  return Array.from({ length: turns }, (_, turn) =>
    lists.flatMap((list) => list.slice(turn * size, (turn + 1) * size)),
  ).flat();
}

function byPath(tasks: Task[]): Map<string, Task[]> {
  const groups = new Map<string, Task[]>();
  for (const task of tasks) {
    const group = groups.get(task.path) ?? [];
    groups.set(task.path, group);
    group.push(task);
  }
  return groups;
}

/**
 * Samples evenly from the problems, and from the set's `parts` whatever their sizes. The tasks of one problem come
 * together, from its top down, so that each prompt starts as the one before did.
 */
export function sampleTasks(parts: Task[][], { cases, seed }: { cases: number; seed: number }): Task[] {
  const random = seededRandom(seed, "public");
  const grouped = parts.map(byPath);
  const problems = shuffled([...new Set(parts.flat().map(({ path }) => path))], random).map((path) => {
    const inParts = grouped.map((groups) => shuffled(groups.get(path) ?? [], random));
    return interleave(shuffled(inParts, random), 1);
  });
  const chosen = interleave(problems, tasksInTurn).slice(0, cases);
  return [...byPath(chosen).values()].flatMap((tasks) =>
    tasks.sort((a, b) => a.case.prefix.length - b.case.prefix.length),
  );
}
