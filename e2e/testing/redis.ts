import type { TestContext } from "vitest";
import { createDaemon } from "../../scripts/programs/daemon.js";
import { scratchFolder } from "./folders.ts";
import { closedPort } from "./ports.ts";
import { requireProgram } from "./programs.ts";

/** A real Valkey, the free fork of Redis, on a loopback port. It keeps nothing over a restart. The caller stops it. */
export async function startRedis(context: Pick<TestContext, "skip">) {
  const path = await requireProgram(context, { name: "valkey-server", condaSpec: "valkey-server" });
  const [port, password] = [await closedPort(), "a-password-for-redis"];
  const settings = { bind: "127.0.0.1", port, requirepass: password, save: "", dir: scratchFolder() };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  // It logs on standard output.
  const server = createDaemon({
    name: "valkey-server",
    path: "sh",
    flags: ["-c", 'exec "$0" "$@" >&2', path, ...flags],
    ready: "Ready to accept connections",
    stopSignal: "SIGKILL",
  });
  await server.start();
  return { ...server, password, url: `redis://:${password}@127.0.0.1:${port}/2` };
}
