import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
  type StreamInfo,
} from "@nats-io/jetstream";
import { type NatsConnection, nanos } from "@nats-io/transport-node";
import { usageStream, usageVersion } from "#proto/bus/usage";

/** `replicas` is how many of a NATS cluster's servers hold each batch. */
export type StreamOptions = { replicas?: number | undefined };

export const requestMs = 2000;
/** A batch that a control took and did not acknowledge goes to another after this long. */
export const redeliveryMs = 5000;
export const consumerName = usageStream.consumer(usageVersion);

export const manage = (connection: NatsConnection): Promise<JetStreamManager> =>
  jetstreamManager(connection, { timeout: requestMs, checkAPI: false });

/** Whoever needs it first makes it. A work queue drops a batch once it is acknowledged, and no sooner. */
export async function ensureStream(
  manager: JetStreamManager,
  { replicas = 1 }: StreamOptions,
): Promise<StreamInfo> {
  try {
    return await manager.streams.info(usageStream.name);
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
  }
  return manager.streams.add({
    name: usageStream.name,
    subjects: [usageStream.subjects],
    storage: StorageType.File,
    retention: RetentionPolicy.Workqueue,
    // When it is full, a router hears so and keeps its events.
    discard: DiscardPolicy.New,
    num_replicas: replicas,
  });
}

export async function ensureConsumer(manager: JetStreamManager): Promise<void> {
  try {
    await manager.consumers.info(usageStream.name, consumerName);
  } catch (error) {
    if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.ConsumerNotFound))
      throw error;
    await manager.consumers.add(usageStream.name, {
      durable_name: consumerName,
      filter_subject: usageStream.subject(usageVersion),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(redeliveryMs),
      max_deliver: -1,
    });
  }
}
