import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Stretch } from "../case.ts";
import { readTask, type Task } from "./formats.ts";
import { describeFault, readJsonLines, unreadable } from "./json-lines.ts";
import { sampleTasks } from "./sample.ts";

const extension = /\.jsonl(?:\.gz)?$/i;

/** CrossCodeEval's name for the variants whose context was searched for with the answer as the query. */
const sawTheAnswer = (path: string): boolean => /(?:^|_)oracle[_.]/i.test(basename(path));
/** And for those whose query was the code before the cursor. */
const sawOnlyThePrompt = (path: string): boolean => /(?:^|_)rg1[_.]/i.test(basename(path));

async function listFiles(path: string): Promise<string[]> {
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    const names = await readdir(path, { recursive: true });
    const isData = (name: string): boolean => extension.test(name) && !basename(name).startsWith(".");
    return names
      .filter(isData)
      .sort()
      .map((name) => join(path, name));
  } catch (cause) {
    throw unreadable(path, describeFault(cause), cause);
  }
}

/** A folder may hold the same rows several times, with and without context. The first with context is kept. */
function dropRepeats(parts: Task[][]): Task[][] {
  const kept = new Map<string, Task>();
  for (const task of parts.flat()) {
    const earlier = kept.get(task.case.id);
    if (!earlier || (earlier.snippets.length === 0 && task.snippets.length > 0)) kept.set(task.case.id, task);
  }
  return parts.map((tasks) => tasks.filter((task) => kept.get(task.case.id) === task));
}

/**
 * Reads a file, or a folder of files, of CrossCodeEval or HumanEval infilling. Each case is a stretch of its own:
 * one row's suffix holds the next row's target.
 */
export async function readPublicSet(
  path: string,
  options: { cases: number; seed: number },
): Promise<{ name: string; unknownRetriever: boolean; stretches: Stretch[] }> {
  const found = await listFiles(path);
  if (found.length === 0) throw unreadable(path, "the folder holds no .jsonl or .jsonl.gz file");
  const files = found.filter((file) => !sawTheAnswer(file));
  if (files.length === 0) {
    throw unreadable(
      path,
      "the context of an `oracle` variant was retrieved with the answer. Use an `rg1` variant",
    );
  }
  const parts: Task[][] = [];
  for (const file of files) {
    // Some random spans are only white space, which no suggestion can match.
    parts.push((await readJsonLines(file)).map(readTask).filter((task) => task.case.target !== ""));
  }
  if (parts.every((tasks) => tasks.length === 0)) throw unreadable(path, "there is no row with a target");

  const name = basename(resolve(path)).replace(extension, "");
  const kept = dropRepeats(parts);
  const unknownRetriever = files.some(
    (file, index) => !sawOnlyThePrompt(file) && kept[index]?.some(({ snippets }) => snippets.length > 0),
  );
  const stretches = sampleTasks(kept, options).map(
    ({ case: only, ...task }): Stretch => ({
      ...task,
      source: name,
      hidden: [],
      cases: [{ ...only, id: `${name}:${only.id}` }],
    }),
  );
  return { name, unknownRetriever, stretches };
}
