import { expect, test } from "vitest";
import { TandemError } from "#proto/errors";
import { describeFailure } from "./failure.ts";

const systemError = (code: string): Error =>
  Object.assign(new Error(`${code}: mkdir '/models'`), { code, syscall: "mkdir", path: "/models" });

test.each([
  [new TandemError("model-missing", "There is no model at a.gguf."), "There is no model at a.gguf."],
  [systemError("ENOSPC"), "The disk is full, so /models cannot be written."],
  [systemError("EACCES"), "EACCES: mkdir '/models'"],
])("%s is shown without a stack", (error, message) => {
  expect(describeFailure(error)).toBe(message);
});

test("a fault in Tandem itself keeps its stack", () => {
  expect(describeFailure(new TypeError("broken"))).toMatch(/^TypeError: broken\n {4}at /);
});
