import { expect, test } from "vitest";
import { clearLine } from "./output.ts";
import { showProgress } from "./progress.ts";

function replay(
  screen: { isTTY: boolean; columns?: number },
  steps: [atMs: number, doneMb: number][],
): string[] {
  const written: string[] = [];
  let nowMs = 0;
  const show = showProgress({ ...screen, write: (text) => written.push(text) }, () => nowMs);
  for (const [atMs, doneMb] of steps) {
    nowMs = atMs;
    show({ label: "a.gguf", phase: "downloading", doneBytes: doneMb * 1e6, totalBytes: 200e6 });
  }
  return written;
}

test("a log gets the start, an occasional line and the end", () => {
  expect(
    replay({ isTTY: false }, [
      [0, 0],
      [1_000, 20],
      [6_000, 100],
      [6_500, 200],
      [20_000, 200],
    ]),
  ).toEqual([
    "downloading a.gguf 0% of 200 MB\n",
    "downloading a.gguf 50% of 200 MB\n",
    "downloading a.gguf 100% of 200 MB\n",
  ]);
});

test("a terminal gets one line, redrawn within its width", () => {
  expect(
    replay({ isTTY: true, columns: 54 }, [
      [0, 100],
      [50, 120],
      [60, 200],
    ]),
  ).toEqual([
    `${clearLine}downloading a.gg [##########----------] 50% of 200 MB`,
    `${clearLine}downloading a.g [####################] 100% of 200 MB\n`,
  ]);
});
