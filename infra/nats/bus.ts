import { randomBytes } from "node:crypto";
import type { NatsConnection } from "@nats-io/transport-node";
import type { Topic } from "#proto/bus/contract";
import { describeMisfit } from "#proto/bus/envelope";
import { TandemError } from "#proto/errors";
import type { Dialling } from "./dialling.ts";
import { Wire } from "./wire.ts";

export type Bus = {
  /** This process, as one token of a subject. It is never used again. */
  replica: string;
  connected(): boolean;
  /** Why it is not connected, in a sentence. */
  problem(): string | undefined;
  /** For JetStream. It waits until there is a connection, so ask again for each piece of work. */
  connection(signal?: AbortSignal): Promise<NatsConnection>;
  /** Called at each connection from now on, the first included. Messages may have been missed before it. */
  onReconnect(listener: () => void): void;
  /** Dropped while there is no connection. */
  publish<Message>(topic: Topic<Message>, message: Message): void;
  /** The publisher hears its own messages too. Returns the function that ends it. */
  subscribe<Message>(topic: Topic<Message>, listener: (message: Message) => void): () => void;
  close(): Promise<void>;
  /** For `serve` and `reach`. */
  wire: Wire;
};

export type BusOptions = Dialling & { say(message: string): void };

/** Returns at once, connects in the background, and reconnects until it is closed. */
export function openBus({ say, ...dialling }: BusOptions): Bus {
  const replica = `${dialling.role}-${randomBytes(6).toString("hex")}`;
  const wire = new Wire(dialling, replica, say);
  const { link } = wire;
  const closings = new Set<() => void>();
  let isClosed = false;

  const connection = (signal?: AbortSignal): Promise<NatsConnection> =>
    new Promise((resolve, reject) => {
      const settle = (): void => {
        if (signal?.aborted) reject(signal.reason);
        else if (isClosed) reject(new TandemError("peer-unavailable", "The connection to NATS was closed."));
        else if (link.live) resolve(link.live);
        else return;
        unwatch();
        closings.delete(settle);
        signal?.removeEventListener("abort", settle);
      };
      const unwatch = wire.watch(settle);
      closings.add(settle);
      signal?.addEventListener("abort", settle);
      settle();
    });

  return {
    replica,
    wire,
    connection,
    connected: () => link.live !== undefined,
    problem: () => link.problem,
    onReconnect: (listener) => void wire.watch((connected) => connected && listener()),
    publish: ({ subject }, message) => void wire.send(subject, message),
    subscribe: (topic, listener) =>
      wire.listen(topic.subject, (body) => {
        const { data, error } = topic.message.safeParse(body);
        if (error) wire.complain(`Ignored a message on ${topic.subject} (${describeMisfit(error)}).`);
        else listener(data);
      }),
    async close() {
      isClosed = true;
      for (const settle of closings) settle();
      await link.close();
      wire.pulse.stop();
    },
  };
}
