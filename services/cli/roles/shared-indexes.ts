import type { Bus } from "#infra/nats/bus";
import { reach } from "#infra/nats/reach";
import { openObjects } from "#infra/nats/snapshots/objects";
import { openRegister } from "#infra/nats/snapshots/register";
import type { BucketOptions } from "#infra/nats/snapshots/streams";
import { snapshotsContract } from "#proto/bus/indexing";
import type { SourceRegister } from "#proto/snapshots";
import type { TellAssemblers } from "#services/indexer/cluster/records";
import { say } from "../terminal/output.ts";

/** The caller closes the register. */
export const openShared = (bus: Bus, options: BucketOptions) => ({
  register: openRegister(bus, options),
  objects: openObjects(bus, options),
  say,
});

export function reachAssemblers(bus: Bus): TellAssemblers {
  const assemblers = reach(bus, snapshotsContract);
  return async (key, deadlineMs) => void (await assemblers.broadcast("follow", { key }, { deadlineMs }));
}

export const problemOfRegister = (register: SourceRegister): Promise<string | undefined> =>
  register.catchUp().then(
    () => undefined,
    (error: Error) => error.message,
  );
