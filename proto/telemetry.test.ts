import { expect, test } from "vitest";
import { describeCrash } from "./telemetry.ts";

test("a crash is told without its message, even one that looks like a stack", () => {
  const error = Object.assign(new TypeError("CANARY\n    at CANARY (code.js:1:1)"), { code: "ERR_X" });
  expect(describeCrash(error)).toMatch(/^TypeError ERR_X\n +at .*telemetry\.test\.ts/);
  for (const thrown of [error, "CANARY"]) expect(describeCrash(thrown)).not.toContain("CANARY");
});
