import { directoryContract } from "#proto/bus/directory";
import type { Directory } from "#proto/directory";
import type { Bus } from "./bus.ts";
import { reach } from "./reach.ts";
import { type ServeOptions, type Serving, serve } from "./serve.ts";

const deadlineMs = 10_000;

export function serveDirectory(
  bus: Bus,
  directory: Directory,
  options?: ServeOptions<{ keysOn: boolean }>,
): Serving {
  return serve(
    bus,
    directoryContract,
    {
      changes: (request, signal) => directory.changes(request, signal),
      spending: (_, signal) => directory.spending({}, signal),
    },
    options,
  );
}

/** `onReplicasChange` tells when a control has come or gone, which is a good time to ask again. */
export function remoteDirectory(
  bus: Bus,
): Directory & { onReplicasChange(listener: () => void): () => void } {
  const controls = reach(bus, directoryContract);
  // Every control reads the same database, so the key only spreads the routers among them.
  const terms = { key: bus.replica, deadlineMs };
  return {
    changes: (request, signal) => controls.call("changes", request, { ...terms, signal }),
    spending: (request, signal) => controls.call("spending", request, { ...terms, signal }),
    onReplicasChange: controls.onChange,
  };
}
