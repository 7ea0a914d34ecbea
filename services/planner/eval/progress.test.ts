import { expect, test } from "vitest";
import { trackProgress } from "./progress.ts";

test("the estimate is not fooled by the steps that a journal answered", () => {
  const lines = [];
  let nowMs = 0;
  const step = trackProgress(
    (line) => lines.push(line),
    () => nowMs,
  )("cases", 200);
  for (let done = 0; done < 200; done++) {
    nowMs += done < 100 ? 0 : 5_000;
    step();
  }
  expect(lines[0]).toBe("cases: 0 of 200");
  expect(lines[2]).toBe("cases: 106 of 200, about 8 min left");
  expect(lines.at(-1)).toBe("cases: 200 done in 8 min");
});
