import { expect, test, vi } from "vitest";
import { withNeighbour } from "./neighbour.ts";
import { Program } from "./program.ts";

const node = (script: string, signal?: AbortSignal): Program =>
  new Program("The server", { file: process.execPath, args: ["-e", script], signal });

test("a program that ends before it is ready is reported with its last words", async () => {
  const program = node("console.error('no such model'); process.exitCode = 1");
  await expect(program.waitFor(() => undefined)).rejects.toThrow("The server did not start:\nno such model");
});

test("an interrupt ends the program", async () => {
  const interrupt = new AbortController();
  const program = node("setTimeout(() => {}, 60_000)", interrupt.signal);
  interrupt.abort();
  await vi.waitFor(() => expect(program.running).toBe(false), 10_000);
});

test("the busy process is ended when the measurement fails", async () => {
  let pid = 0;
  const measuring = withNeighbour(60_000, async (neighbour) => {
    pid = neighbour.pid ?? 0;
    throw new Error("failed");
  });
  await expect(measuring).rejects.toThrow("failed");
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("the busy process also ends by itself", async () => {
  await withNeighbour(500, (neighbour) => vi.waitFor(() => expect(neighbour.running).toBe(false), 10_000));
});
