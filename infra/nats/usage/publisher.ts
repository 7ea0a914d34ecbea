import { jetstream } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { outboxContract, usageStream, usageVersion } from "#proto/bus/usage";
import type { UsageEvent, UsageSink } from "#proto/usage";
import type { Bus } from "../bus.ts";
import { type Serving, serve } from "../serve.ts";
import { ensureStream, manage, requestMs, type StreamOptions } from "./stream.ts";

async function publish(connection: NatsConnection, events: UsageEvent[]): Promise<void> {
  const body = Buffer.from(JSON.stringify({ version: usageVersion, events }));
  if (events.length > 1 && body.length > (connection.info?.max_payload ?? Number.POSITIVE_INFINITY) / 2) {
    const half = Math.ceil(events.length / 2);
    await publish(connection, events.slice(0, half));
    return publish(connection, events.slice(half));
  }
  await jetstream(connection).publish(usageStream.subject(usageVersion), body, { timeout: requestMs });
}

/** Resolves once JetStream has acknowledged the events. The ledger drops those that a retry repeats. */
export function streamUsage(bus: Bus, options: StreamOptions = {}): UsageSink {
  let exists = false;
  return {
    async record({ events }, signal) {
      const connection = await bus.connection(signal);
      try {
        if (!exists) await ensureStream(await manage(connection), options);
        await publish(connection, events);
        exists = true;
      } catch (cause) {
        // The server may have come back with an empty store.
        exists = false;
        throw new Error(`JetStream did not take it (${(cause as Error).message})`, { cause });
      }
    },
  };
}

/** Lets control ask for the events that still wait in this router. */
export const serveOutbox = (bus: Bus, flush: () => Promise<void>): Serving =>
  serve(bus, outboxContract, { flush });
