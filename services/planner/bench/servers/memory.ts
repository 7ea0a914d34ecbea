import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";

/** Linux keeps each process's peak. Elsewhere `ps` gives only the present size, and Windows gives NaN. */
export async function peakResidentMb(pid: number | undefined): Promise<number> {
  try {
    if (process.platform === "linux") {
      return Number(/^VmHWM:\s*(\d+) kB/m.exec(await readFile(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
    }
    return Number((await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;
  } catch {
    return Number.NaN;
  }
}
