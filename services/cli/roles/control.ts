import { setTimeout as sleep } from "node:timers/promises";
import { serveDirectory } from "#infra/nats/directory";
import { leaveKeysNote } from "#infra/nats/routers/keys-note";
import { consumeUsage } from "#infra/nats/usage/consumer";
import { directoryChanged } from "#proto/bus/topics";
import { TandemError } from "#proto/errors";
import { mountConsole } from "#services/console/http/mount";
import { mountRelay } from "#services/console/http/relay";
import type { Control } from "#services/control/control";
import { isReachable } from "#services/control/store/probe";
import { mountAdmin } from "../admin-mount.ts";
import { openControl } from "../control.ts";
import { readSignIn } from "../signin.ts";
import { say } from "../terminal/output.ts";
import { openQueuedIndexing } from "./queued-indexing.ts";
import type { Role } from "./role.ts";

/** A database that is starting beside it gets this long. A wrong URL must still end in an error. */
const patience = { totalMs: 10_000, retryMs: 500 };

async function openPatiently(open: () => Promise<Control>, signal: AbortSignal): Promise<Control> {
  for (const startMs = performance.now(); ; await sleep(patience.retryMs, undefined, { signal })) {
    try {
      return await open();
    } catch (error) {
      const passing = error instanceof TandemError && error.code === "store-unavailable";
      if (!passing || performance.now() - startMs > patience.totalMs) throw error;
    }
  }
}

export const startRole: Role = async ({ settings, bus, stopping, defer }) => {
  const signIn = readSignIn(settings);
  const indexing = openQueuedIndexing(settings, bus);
  defer(() => indexing.close());
  const control = await openPatiently(() => openControl(settings, indexing), stopping);
  defer(() => control.close());
  control.onChange(async () => bus.publish(directoryChanged, {}));
  // Without NATS each of its steps would wait, and the schedule notices the change by itself later.
  control.onChange(async () => (bus.connected() ? control.repositories.catchUp() : undefined));
  control.startSchedules();

  const usage = consumeUsage(bus, control.ledger, say, { replicas: settings.natsReplicas });
  defer(() => usage.close());
  const standing = { ready: true, facts: { keysOn: !!settings.adminKey } };
  leaveKeysNote(bus, standing.facts.keysOn, settings.natsReplicas);
  const serving = serveDirectory(bus, control.directory, { announce: () => standing });
  defer(() => serving.drain());

  return {
    mounts: [
      mountAdmin({ ...signIn, control, routerUrl: settings.routerUrl }, usage.caughtUp),
      mountConsole(),
      mountRelay(settings.routerUrl),
    ],
    readiness: async () =>
      (await isReachable(control.store)) ? bus.problem() : "The database does not answer.",
  };
};
