import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../../e2e/testing/folders.ts";
import { runProgram } from "./program.ts";

const { signal } = new AbortController();
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["runs to its end", "print('é' * 200000)", true],
  ["fails an assertion", "assert 1 + 1 == 3", false],
  ["does not parse", "def f(:", false],
  ["exits before its checks", "import sys\nsys.exit(0)\nassert False", false],
  ["waits for input", "input()", false],
  ["finds its folder empty", "import os\nassert os.listdir() == ['program.py']", true],
])("a program that %s", async (_, program, passed) => {
  expect(await runProgram(program, signal)).toBe(passed);
});

test("the environment is not passed on", async () => {
  vi.stubEnv("TANDEM_TEST_VALUE", "1");
  expect(await runProgram("import os\nassert 'TANDEM_TEST_VALUE' not in os.environ", signal)).toBe(true);
});

test("a program that never ends fails", async () => {
  expect(await runProgram("import time\ntime.sleep(600)", signal, { timeMs: 300, memoryMb: 256 })).toBe(
    false,
  );
});

test.runIf(process.platform === "linux")("memory is limited", async () => {
  const limits = { timeMs: 60_000, memoryMb: 128 };
  expect(await runProgram("bytearray(16 << 20)", signal, limits)).toBe(true);
  expect(await runProgram("bytearray(256 << 20)", signal, limits)).toBe(false);
});

test.runIf(process.platform === "linux")("an abort leaves no child and no folder", async () => {
  const note = join(scratchFolder(), "note");
  const program = `import os, time
if os.fork() == 0:
    with open(${JSON.stringify(note)}, "w") as note: note.write(f"{os.getpid()} {os.getcwd()}")
time.sleep(600)`;
  const controller = new AbortController();
  const running = runProgram(program, controller.signal, { timeMs: 100_000, memoryMb: 256 });
  await expect.poll(() => existsSync(note) && readFileSync(note, "utf8"), { timeout: 60_000 }).toBeTruthy();
  controller.abort(new Error("stopped"));
  await expect(running).rejects.toThrow("stopped");
  const [pid, folder = ""] = readFileSync(note, "utf8").split(" ");
  const runs = () => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  await expect.poll(runs, { timeout: 60_000 }).toBe(false);
  expect(existsSync(folder)).toBe(false);
});

test("a missing python is an error, not a failed program", async () => {
  vi.stubEnv("PATH", scratchFolder());
  await expect(runProgram("pass", signal)).rejects.toThrow("python3 could not be started");
});
