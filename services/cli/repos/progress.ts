import type { Progress } from "#services/indexer/job/messages";
import { describeProgress } from "#services/indexer/status";
import { clearLine } from "../terminal/output.ts";

/** Redraws one line on a terminal. A log gets a line at the start, and one every few seconds. */
export function showIndexing(name: string): (progress: Progress) => void {
  const { stderr } = process;
  let shownAtMs = Number.NEGATIVE_INFINITY;
  return (progress) => {
    if (!stderr.isTTY && performance.now() - shownAtMs < 5_000) return;
    shownAtMs = performance.now();
    const line = describeProgress(name, progress);
    stderr.write(stderr.isTTY ? clearLine + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
  };
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(clearLine);
}
