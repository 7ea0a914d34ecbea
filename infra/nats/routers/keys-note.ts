import { setTimeout as sleep } from "node:timers/promises";
import { jetstream } from "@nats-io/jetstream";
import { Kvm } from "@nats-io/kv";
import { KeysNote, keysNote } from "#proto/bus/router";
import type { Bus } from "../bus.ts";

const requestMs = 1000;

const openBuckets = async (bus: Bus): Promise<Kvm> =>
  new Kvm(jetstream(await bus.connection(), { timeout: requestMs }));

/** Control leaves word of whether keys are on, for a router that starts while no control runs. */
export function leaveKeysNote(bus: Bus, keysOn: boolean, replicas = 1): void {
  const note: KeysNote = { version: 1, keysOn };
  let isWriting = false;
  async function write(): Promise<void> {
    if (isWriting) return;
    isWriting = true;
    while (bus.connected()) {
      try {
        const bucket = await (await openBuckets(bus)).create(keysNote.bucket, { replicas });
        await bucket.put(keysNote.key, JSON.stringify(note));
        break;
      } catch (error) {
        if (bus.connected())
          bus.wire.complain(`Cannot write to ${keysNote.bucket}: ${(error as Error).message}.`);
        await sleep(requestMs, undefined, { ref: false });
      }
    }
    isWriting = false;
  }
  // The server may have come back with an empty store.
  bus.onReconnect(() => void write());
  void write();
}

/** False too when JetStream cannot say, since completions must not depend on it. A note that cannot be read means on. */
export async function readKeysNote(bus: Bus): Promise<boolean> {
  const entry = await openBuckets(bus)
    .then((buckets) => buckets.open(keysNote.bucket))
    .then((bucket) => bucket.get(keysNote.key))
    .catch(() => null);
  if (entry?.operation !== "PUT") return false;
  try {
    return KeysNote.parse(entry.json()).keysOn;
  } catch {
    return true;
  }
}
