import { setTimeout as sleep } from "node:timers/promises";
import { outboxContract, usageStream } from "#proto/bus/usage";
import type { Bus } from "../bus.ts";
import { reach } from "../reach.ts";
import { consumerName, manage } from "./stream.ts";

const waitMs = { routers: 500, whole: 2000, betweenLooks: 10 };

/** Gives the function that waits until what the routers hold now has been through the stream. */
export function watchBacklog(bus: Bus): () => Promise<void> {
  const outboxes = reach(bus, outboxContract);

  async function waitOut(signal: AbortSignal): Promise<void> {
    await outboxes.broadcast("flush", {}, { deadlineMs: waitMs.routers, graceMs: 0 });
    const manager = await manage(await bus.connection(signal));
    const goal = (await manager.streams.info(usageStream.name)).state.last_seq;
    for (;;) {
      // Control may still be making the consumer.
      const now = await manager.consumers.info(usageStream.name, consumerName).catch(() => undefined);
      if (now && (now.ack_floor.stream_seq >= goal || now.num_pending + now.num_ack_pending === 0)) return;
      await sleep(waitMs.betweenLooks, undefined, { signal });
    }
  }

  return async () => {
    if (!bus.connected()) return;
    const done = new AbortController();
    const late = sleep(waitMs.whole, undefined, { signal: done.signal });
    // A report of what the ledger has is worth more than none.
    await Promise.race([waitOut(done.signal), late]).catch(() => {});
    done.abort();
  };
}
