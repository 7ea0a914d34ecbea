import { TandemError } from "#proto/errors";
import { runJob } from "../job/job.ts";
import type { Job, Progress, Report } from "../job/messages.ts";

const progressIntervalMs = 100;

const report = (message: Report): void => void process.send?.(message, () => {});

function explain(error: unknown, { storeDir, remote }: Job): Report {
  if (error instanceof TandemError) return { kind: "failed", code: error.code, message: error.message };
  const { code = "", message } = error as NodeJS.ErrnoException;
  // A tenant reads this, and the system's messages name the server's folders.
  if (remote)
    return {
      kind: "failed",
      code: "internal",
      message: `The index cannot be written (${code || "a fault"}).`,
    };
  if (/^(?:ENOSPC|EDQUOT|SQLITE_FULL)$/.test(code))
    return {
      kind: "failed",
      code: "disk-full",
      message: `The disk is full, so ${storeDir} cannot be written.`,
    };
  return {
    kind: "failed",
    code: "internal",
    message: `The index in ${storeDir} cannot be written: ${message}`,
  };
}

async function run(job: Job): Promise<void> {
  const before = process.cpuUsage();
  let reportedAtMs = Number.NEGATIVE_INFINITY;
  function onProgress(progress: Progress): void {
    if (performance.now() - reportedAtMs < progressIntervalMs) return;
    reportedAtMs = performance.now();
    report({ kind: "progress", progress });
  }
  try {
    const result = await runJob(job, onProgress);
    const { user, system } = process.cpuUsage(before);
    const cost = { cpuMs: (user + system) / 1000, peakBytes: process.resourceUsage().maxRSS * 1024 };
    report({ kind: "done", result: { ...result, ...cost } });
  } catch (error) {
    report(explain(error, job));
  }
}

// A run may stop anywhere, so there is nothing to tidy. Ctrl-C is the parent's to act on.
process.on("disconnect", () => {
  if (process.argv.includes("--own-group")) process.kill(-process.pid, "SIGKILL");
  process.exit(0);
});
process.on("SIGINT", () => {});
process.on("message", (job: Job) => void run(job));
