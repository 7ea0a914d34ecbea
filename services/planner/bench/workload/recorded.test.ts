import { expect, test } from "vitest";
import { findStarts } from "./recorded.ts";
import { replayEdits, type Trace } from "./traces.ts";

type Patch = [number, number, string];
const trace = (startContent: string, ...txns: Patch[][]): Trace => ({
  name: "trace",
  startContent,
  txns: txns.map((patches) => ({ patches })),
});

test("positions count code points", () => {
  const edits = [...replayEdits(trace("ab", [[1, 0, "🙂"]], [[2, 0, "x"]], [[1, 1, ""]]))];
  expect(edits.map(({ text, cursor }) => `${text.slice(0, cursor)}█${text.slice(cursor)}`)).toEqual([
    "a🙂█b",
    "a🙂x█b",
    "a█xb",
  ]);
});

test("a stretch keeps backspaces and nearby moves, and ends at a jump or a second cursor", () => {
  const typing = trace(
    "\n".repeat(30),
    [[0, 0, "a"]],
    [[0, 1, ""]],
    [[3, 0, "near"]],
    [[25, 0, "far"]],
    [[28, 0, "b"]],
    [[29, 0, "c"]],
    [
      [31, 0, "d"],
      [30, 0, "d"],
    ],
    [[31, 0, "e"]],
  );
  expect(findStarts(typing, 3)).toEqual([0, 3]);
});
