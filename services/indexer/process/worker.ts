import { type ChildProcess, fork } from "node:child_process";
import { constants, setPriority } from "node:os";
import { TandemError } from "#proto/errors";
import type { Cost, Job, JobResult, Progress, Report } from "../job/messages.ts";

/** Saves come in bursts, and a warm process answers them sooner. After that its memory is worth more. */
const lingerMs = 20_000;

export type Worker = {
  /** One job at a time. An abort ends the process. */
  run(job: Job, onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<JobResult & Cost>;
  close(): Promise<void>;
};

/** Tests import the source, but Node 20 runs only JavaScript. */
const script = new URL(
  import.meta.url.endsWith(".ts") ? "../../../dist/services/indexer/process/child.js" : "./child.js",
  import.meta.url,
);

type Outcome = Exclude<Report, { kind: "progress" }>;
type Running = { child: ChildProcess; ended: Promise<string>; onReport(report: Report): void };

function start(detached: boolean): Running {
  const child = fork(script, detached ? ["--own-group"] : [], {
    detached,
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.once("exit", (status, killedBy) => resolve(killedBy ?? `status ${status}`));
  });
  try {
    // The models' threads spin while they wait for each other, so one that loses its core stalls them all.
    // The lowest priority would leave a saved file waiting for as long as a build runs.
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // Some sandboxes forbid it, and the work is still worth doing.
  }
  const running: Running = { child, ended, onReport() {} };
  child.on("message", (report: Report) => running.onReport(report));
  ended.then((cause) =>
    running.onReport({ kind: "failed", code: "internal", message: `Indexing was cut short (${cause}).` }),
  );
  return running;
}

function kill(child: ChildProcess, isGroup: boolean): void {
  try {
    if (isGroup && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch {
    // All of the group have ended already.
  }
}

/** Runs jobs in a child process of low priority. With `hasOwnGroup`, the programs that it starts end with it. */
export function createWorker({ hasOwnGroup = false } = {}): Worker {
  const isGroup = hasOwnGroup && process.platform !== "win32";
  let running: Running | undefined;
  let idle: NodeJS.Timeout | undefined;

  async function close(): Promise<void> {
    clearTimeout(idle);
    const stopping = running;
    running = undefined;
    if (stopping) kill(stopping.child, isGroup);
    await stopping?.ended;
  }

  async function run(job: Job, onProgress: (progress: Progress) => void, signal: AbortSignal) {
    signal.throwIfAborted();
    clearTimeout(idle);
    if (!running?.child.connected) running = start(isGroup);
    const current = running;
    signal.addEventListener("abort", close);
    const outcome = await new Promise<Outcome>((resolve) => {
      current.onReport = (report) =>
        report.kind === "progress" ? onProgress(report.progress) : resolve(report);
      // A failure to send shows as the end of the process.
      current.child.send(job, () => {});
    });
    signal.removeEventListener("abort", close);
    signal.throwIfAborted();
    idle = setTimeout(close, lingerMs).unref();
    if (outcome.kind === "failed") throw new TandemError(outcome.code, outcome.message);
    return outcome.result;
  }
  return { run, close };
}
