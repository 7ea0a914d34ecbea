import { spawn } from "node:child_process";
import { once } from "node:events";

/**
 * @typedef {object} Daemon
 * @property {() => Promise<void>} start Resolves once it accepts connections. It may follow a `stop`.
 * @property {(signal?: NodeJS.Signals) => Promise<void>} stop Resolves once it has ended.
 * @property {() => number | undefined} pid
 * @property {() => string} log The end of what it has written.
 */

/**
 * A server that says on its standard error when it is ready, and that ends when this process does.
 * @param {{name: string, path: string, flags: string[], ready: string, stopSignal: NodeJS.Signals}} program
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Daemon}
 */
export function createDaemon({ name, path, flags, ready, stopSignal }, options) {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let server;
  let log = "";
  /** A frozen server acts on the signal only once it runs again. */
  const end = (/** @type {NodeJS.Signals} */ signal) => server?.kill(signal) && server.kill("SIGCONT");
  const quit = () => void end(stopSignal);

  return {
    pid: () => server?.pid,
    log: () => log,
    start: () =>
      new Promise((resolve, reject) => {
        log = "";
        const started = spawn(path, flags, { ...options, stdio: ["ignore", "ignore", "pipe"] });
        server = started;
        process.once("exit", quit);
        started.once("error", reject).once("close", () => {
          process.off("exit", quit);
          if (server === started) server = undefined;
          reject(new Error(`${name} did not start:\n${log}`));
        });
        started.stderr?.on("data", (text) => {
          log = (log + text).slice(-16_000);
          if (log.includes(ready)) resolve();
        });
      }),
    async stop(signal = stopSignal) {
      if (!server) return;
      const closed = once(server, "close");
      end(signal);
      await closed;
    },
  };
}
