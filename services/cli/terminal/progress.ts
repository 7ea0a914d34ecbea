import { formatBytes, type OnProgress, type Progress } from "#services/pool/models/progress";
import { clearLine, logsJson, say } from "./output.ts";

type Screen = { isTTY?: boolean; columns?: number; write(text: string): unknown };

const barCells = 20;
const jsonLog: Screen = { write: (text) => say(text.trimEnd()) };

function describeAmount({ doneBytes, totalBytes }: Progress, withBar: boolean): string {
  if (totalBytes === 0) return doneBytes === 0 ? "" : ` ${formatBytes(doneBytes)}`;
  const share = Math.min(1, doneBytes / totalBytes);
  const bar = withBar ? ` [${"#".repeat(Math.floor(share * barCells)).padEnd(barCells, "-")}]` : "";
  return `${bar} ${Math.floor(share * 100)}% of ${formatBytes(totalBytes)}`;
}

/** Redraws one line on a terminal. A log gets a line at each task's start and end, and one every few seconds. */
export function showProgress(
  screen: Screen = logsJson() ? jsonLog : process.stderr,
  now: () => number = Date.now,
): OnProgress {
  const intervalMs = screen.isTTY ? 100 : 5_000;
  let shown = { task: "", finished: false, atMs: 0 };
  return (progress) => {
    const { label, phase, doneBytes, totalBytes } = progress;
    const task = phase === "waiting" ? `waiting for another process to fetch ${label}` : `${phase} ${label}`;
    const finished = totalBytes > 0 && doneBytes >= totalBytes;
    const unchanged = task === shown.task && finished === shown.finished;
    if (unchanged && (finished || now() - shown.atMs < intervalMs)) return;
    shown = { task, finished, atMs: now() };

    const amount = describeAmount(progress, screen.isTTY === true);
    // A line that wraps cannot be redrawn.
    const room = (screen.columns || 80) - 1;
    const fitted = `${task.slice(0, Math.max(0, room - amount.length))}${amount}`.slice(0, room);
    screen.write(screen.isTTY ? `${clearLine}${fitted}${finished ? "\n" : ""}` : `${task}${amount}\n`);
  };
}
