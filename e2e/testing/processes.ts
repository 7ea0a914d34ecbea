import { readFileSync } from "node:fs";
import type { Server } from "./server.ts";

/** A dead process that nobody has reaped, as happens in containers, still answers `kill -0`. */
export function isRunning(pid: number): boolean {
  if (process.platform === "linux") {
    try {
      return !/^State:\s+[ZX]/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
    } catch {
      return false;
    }
  }
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function modelPid(server: Server): Promise<number> {
  const { pid } = (await server.status()).tiers.small;
  if (!pid) throw new Error("The status names no process for the model.");
  return pid;
}
