import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Member
 * @property {string} name
 * @property {string} url The same after each restart.
 * @property {() => Promise<void>} start Resolves once it listens. It may follow a `stop`.
 * @property {(signal?: NodeJS.Signals) => Promise<number | null>} stop Resolves with its exit status.
 * @property {(signal: NodeJS.Signals) => void} signal
 * @property {() => number | undefined} pid
 * @property {() => string} log The end of what it has written.
 *
 * @typedef {object} Watcher
 * @property {(name: string, line: string) => void} [onLine]
 * @property {(member: Member, status: number | null) => void} [onCrash] It ended, and `stop` was not called.
 */

const logChars = 1_000_000;

/**
 * One role's process, not started yet. It ends when this process does.
 * @param {{name: string, args: string[], port: number, env: NodeJS.ProcessEnv} & Watcher} options `args` are Node's.
 */
export function createMember({ name, args, port, env, onLine, onCrash }) {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;
  /** @type {Promise<number | null>} */
  let ended = Promise.resolve(null);
  let isWanted = false;
  let log = "";
  const quit = () => void child?.kill("SIGKILL");

  /** @type {Member} */
  const member = {
    name,
    url: `http://127.0.0.1:${port}`,
    pid: () => child?.pid,
    log: () => log,
    signal: (signal) => void child?.kill(signal),
    start: () =>
      new Promise((resolve, reject) => {
        const flags = ["--host", "127.0.0.1", "--port", `${port}`];
        const started = spawn(process.execPath, [...args, ...flags], {
          env,
          stdio: ["ignore", "pipe", "pipe"],
        });
        [child, isWanted] = [started, true];
        let listens = false;
        for (const input of [started.stdout, started.stderr]) {
          createInterface({ input }).on("line", (line) => {
            log = `${log.length > logChars ? log.slice(-logChars / 2) : log}${line}\n`;
            onLine?.(name, line);
            listens ||= line.startsWith("listening on ");
            if (listens) resolve();
          });
        }
        process.setMaxListeners(process.getMaxListeners() + 1).once("exit", quit);
        ended = new Promise((done) => started.once("close", done));
        void ended.then((status) => {
          process.off("exit", quit).setMaxListeners(process.getMaxListeners() - 1);
          child = undefined;
          reject(new Error(`${name} ended before it listened:\n${log.slice(-2000)}`));
          if (listens && isWanted) onCrash?.(member, status);
        });
      }),
    stop(signal = "SIGTERM") {
      isWanted = false;
      // A frozen process acts on the signal only once it runs again.
      if (child?.kill(signal)) child.kill("SIGCONT");
      return ended;
    },
  };
  return member;
}
