import { expect, test } from "vitest";
import { QueuedRun } from "../index-queue.ts";
import { SourceRecord } from "../snapshots.ts";
import { UsageEvent } from "../usage.ts";
import { KeysNote } from "./router.ts";
import stored from "./testing/stored-1.json" with { type: "json" };
import { UsageBatch } from "./usage.ts";

// The file is what released roles leave in JetStream and in the queue. Raise a format rather than change it.
test.each([
  ["usageBatch", UsageBatch.extend({ events: UsageEvent.array() })],
  ["keysNote", KeysNote],
  ["queuedRun", QueuedRun],
] as const)("reads a %s of format 1 whole, and ignores a newer release's field", (name, schema) => {
  expect(schema.parse({ ...stored[name], novelty: 1 })).toEqual(stored[name]);
});

test("reads a source's record whole, and keeps a newer release's fields for when it is written back", () => {
  const { snapshot, ...rest } = stored.sourceRecord;
  const newer = { ...rest, novelty: 1, snapshot: { ...snapshot, novelty: 2 } };
  expect(SourceRecord.parse(newer)).toEqual(newer);
});
