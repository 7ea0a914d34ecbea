import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { TandemError } from "#proto/errors";

export type ProgramLimits = { timeMs: number; memoryMb: number };

const defaultLimits: ProgramLimits = { timeMs: 10_000, memoryMb: 1024 };
const reachedEnd = 73;

/** An answer that calls `exit()` ends with 0 and no check run, so reaching the end has a status of its own. */
const launcher = ({ timeMs, memoryMb }: ProgramLimits): string => `
import os, runpy
limits = {"AS": ${memoryMb} << 20, "CPU": ${Math.ceil(timeMs / 1000) + 1}, "FSIZE": 16 << 20, "CORE": 0}
for name, limit in limits.items():
    try:
        import resource
        resource.setrlimit(getattr(resource, "RLIMIT_" + name), (limit, limit))
    except (ImportError, ValueError, OSError):
        pass  # Windows has none of these limits, and macOS refuses some.
runpy.run_path("program.py")
os._exit(${reachedEnd})
`;

/** The interpreter itself: a version manager's shim would not work in an empty environment. */
async function findPython(signal: AbortSignal): Promise<string> {
  try {
    const args = ["-I", "-c", "import sys; print(sys.executable)"];
    return (await promisify(execFile)("python3", args, { signal })).stdout.trim();
  } catch (cause) {
    signal.throwIfAborted();
    const message =
      "pass@1 runs Python programs, and python3 could not be started. Install it, or put it on PATH.";
    throw new TandemError("engine-unavailable", message, { cause });
  }
}

/** Whether a Python program runs to its end. The limits contain accidents; they are not a sandbox. */
export async function runProgram(
  program: string,
  signal: AbortSignal,
  limits: ProgramLimits = defaultLimits,
): Promise<boolean> {
  const python = await findPython(signal);
  const cwd = await mkdtemp(join(tmpdir(), "tandem-program-"));
  try {
    await writeFile(join(cwd, "program.py"), program);
    signal.throwIfAborted();
    const child = spawn(python, ["-I", "-c", launcher(limits)], {
      cwd,
      env: {},
      stdio: "ignore",
      detached: true,
    });
    const killGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // The group is gone, or the system has no groups.
        child.kill("SIGKILL");
      }
    };
    const timer = setTimeout(killGroup, limits.timeMs);
    signal.addEventListener("abort", killGroup);
    const [status] = await once(child, "exit").finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", killGroup);
      killGroup();
    });
    signal.throwIfAborted();
    return status === reachedEnd;
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
