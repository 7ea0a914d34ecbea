import { once } from "node:events";
import { rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../testing/scratch.ts";
import { withLock } from "./lock.ts";

test("a holder that loses the lock is stopped, and runs again", async () => {
  const path = join(scratchFolder(), "model");
  let runs = 0;
  const result = await withLock(path, {}, async (signal) => {
    if (++runs > 1) return `run ${runs}`;
    rmdirSync(`${path}.lock`);
    await once(signal, "abort");
    throw signal.reason;
  });
  expect(result).toBe("run 2");
});

test("waiting can be aborted", async () => {
  const path = join(scratchFolder(), "model");
  const stop = new AbortController();
  const waiter = { signal: stop.signal, onWait: () => stop.abort(new Error("enough")) };
  await expect(withLock(path, {}, () => withLock(path, waiter, async () => "entered"))).rejects.toThrow(
    "enough",
  );
});
