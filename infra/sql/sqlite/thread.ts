import { Worker } from "node:worker_threads";
import { TandemError } from "#proto/errors";
import { explainFault } from "./faults.ts";
import type { Reply, Request, Result, ThreadOptions } from "./messages.ts";

/** One connection, in a thread of its own, since each of the library's calls blocks. */
export type Thread = {
  execute(sql: string, parameters?: readonly unknown[]): Promise<Result>;
  close(): Promise<void>;
};

/** Tests import the source, but Node 20 runs only JavaScript. */
const program = new URL(
  import.meta.url.endsWith(".ts") ? "../../../dist/infra/sql/sqlite/worker.js" : "./worker.js",
  import.meta.url,
);

export function startThread(options: ThreadOptions, onEnd: () => void): Thread {
  // The library frees a cursor's memory when the cursor is collected, and a small nursery makes that frequent.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  const worker = new Worker(program, { workerData: options, execArgv: [], resourceLimits });
  const waiting: { resolve(result: Result): void; reject(error: Error): void }[] = [];
  let crash: Error | undefined;
  let gone: Error | undefined;
  let closing = false;

  worker.on("error", (error) => {
    crash = error;
  });
  worker.on("message", (reply: Reply) => {
    const caller = waiting.shift();
    if (waiting.length === 0 && !closing) worker.unref();
    if ("result" in reply) caller?.resolve(reply.result);
    else caller?.reject(explainFault(reply.fault, options.path));
  });
  const ended = new Promise<void>((resolve) =>
    worker.once("exit", () => {
      const reason = crash ? `failed: ${crash.message}` : "is closed.";
      gone = new TandemError("store-unavailable", `The connection to ${options.path} ${reason}`, {
        cause: crash,
      });
      for (const { reject } of waiting.splice(0)) reject(gone);
      onEnd();
      resolve();
    }),
  );

  function send(request: Request): void {
    worker.postMessage(request);
    worker.ref();
  }
  return {
    execute: (sql, parameters = []) =>
      new Promise((resolve, reject) => {
        if (gone) return reject(gone);
        send({ sql, parameters });
        waiting.push({ resolve, reject });
      }),
    close() {
      closing = true;
      send("close");
      return ended;
    },
  };
}
