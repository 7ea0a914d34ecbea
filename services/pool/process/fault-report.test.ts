import { expect, test } from "vitest";
import { TandemError } from "#proto/errors";
import { describeFault, explainFrom } from "./fault-report.ts";

test("a fault after a request is told by its kind and place, never its message", () => {
  const error = new SyntaxError('Unexpected "canary"\n    at canary.js:1:1\n');
  expect(describeFault(error, true)).toMatch(
    /^The model's process failed with a SyntaxError at [\w-]+\.[jt]s:\d+\.$/,
  );
  expect(describeFault(error, true)).not.toContain("canary");
  expect(describeFault("canary", true)).toBe("The model's process failed.");
});

test("Tandem's own faults, and any before a request, keep their message", () => {
  expect(describeFault(new TandemError("engine-unavailable", "It hung."), true)).toBe("It hung.");
  expect(describeFault(new Error("No such file."), false)).toBe("No such file.");
});

test.each([
  ["error: cannot tokenize 'canary'", true, ""],
  ["/src/ggml/ggml.c:1893: GGML_ASSERT(canary) failed", true, " It failed at ggml.c:1893."],
  ["canary\nCUDA error: canary", true, " It said: CUDA error"],
  ["loading\nerror loading model: bad magic", false, " It said: error loading model: bad magic"],
])("the log %j, with requests served: %s", (log, served, explanation) => {
  expect(explainFrom(log, served)).toBe(explanation);
});
