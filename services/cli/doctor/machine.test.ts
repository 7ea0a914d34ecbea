import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../e2e/testing/folders.ts";
import { judgeCores, judgeDisk, judgeGpu, judgeMemory, judgeNode } from "./machine.ts";

test.each([
  ["18.20.0", "failed"],
  ["20.9.0", "failed"],
  ["20.19.0", "ok"],
  ["24.1.0", "ok"],
])("Node %s is %s", (version, state) => {
  expect(judgeNode(version, ">=20.19").state).toBe(state);
});

test("a cgroup's limit is shown, and more threads than cores are warned of", () => {
  expect(judgeCores(2, 2.5, undefined)).toEqual({
    state: "ok",
    detail: "2 usable, under a cgroup limit of 2.5",
  });
  expect(judgeCores(2, Number.POSITIVE_INFINITY, 4)).toMatchObject({
    state: "warning",
    detail: expect.stringContaining("2 usable, but threads is 4"),
  });
});

test("little memory is a warning", () => {
  expect([judgeMemory(300).state, judgeMemory(4_000).state]).toEqual(["warning", "ok"]);
});

test("an unusable models folder fails only when a model must be fetched", () => {
  const directory = join(scratchFolder({ file: "" }), "file", "models");
  expect([judgeDisk(directory, true).state, judgeDisk(directory, false).state]).toEqual([
    "failed",
    "warning",
  ]);
});

test.each([
  [{ state: "absent" }, "auto", "ok"],
  [{ state: "absent" }, "gpu", "failed"],
  [{ state: "unusable", why: "it needs Vulkan" }, "auto", "warning"],
  [{ state: "unusable", why: "it needs Vulkan" }, "cpu", "skipped"],
] as const)("a GPU that is %j, with device %s, is %s", (survey, device, state) => {
  expect(judgeGpu(survey, device).state).toBe(state);
});
