import type { Run } from "./rig.ts";

const intervalMs = 15_000;

const spell = (ms: number): string =>
  ms < 90_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`;

/** The estimate goes by the later half of the time so far, since a resumed task's first steps cost nothing. */
export function trackProgress(
  say: (line: string) => void,
  now = (): number => performance.now(),
): Run["track"] {
  return (task, total) => {
    const startMs = now();
    const lines = [{ done: 0, atMs: startMs }];
    let done = 0;
    say(`${task}: 0 of ${total}`);
    return () => {
      const atMs = now();
      if (++done === total) return say(`${task}: ${total} done in ${spell(atMs - startMs)}`);
      if (atMs - (lines.at(-1)?.atMs ?? startMs) < intervalMs) return;
      const since = lines[Math.floor(lines.length / 2)] ?? { done: 0, atMs: startMs };
      const leftMs = ((atMs - since.atMs) / (done - since.done)) * (total - done);
      lines.push({ done, atMs });
      say(`${task}: ${done} of ${total}, about ${spell(leftMs)} left`);
    };
  };
}
