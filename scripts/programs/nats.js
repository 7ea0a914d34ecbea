import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createDaemon } from "./daemon.js";

/** @type {import("./find.js").Program} */
export const natsProgram = {
  name: "nats-server",
  debianPackage: "nats-server",
  standsAlone: true,
  folders: () => ["/usr/sbin", "/usr/local/sbin"],
};

/**
 * A server with JetStream on a loopback port, not started yet. Its configuration and its streams stay in `folder`.
 * @param {string} path The executable.
 * @param {{folder: string, port: number, config?: string | undefined, env?: Record<string, string> | undefined}} options
 *   `config` is added to the configuration file, whose variables come from `env`.
 */
export function createNats(path, { folder, port, config = "", env }) {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, "nats.conf");
  const configure = (/** @type {string} */ text) => writeFileSync(file, `${text}\n`, { mode: 0o600 });
  configure(config);
  const flags = [
    "-c",
    file,
    "--addr",
    "127.0.0.1",
    "--port",
    `${port}`,
    "--jetstream",
    "--store_dir",
    folder,
  ];
  const daemon = createDaemon(
    { name: "nats-server", path, flags, ready: "Server is ready", stopSignal: "SIGTERM" },
    { env: { ...process.env, ...env } },
  );
  return { ...daemon, configure, url: `nats://127.0.0.1:${port}` };
}
