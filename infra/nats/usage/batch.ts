import { describeMisfit } from "#proto/bus/envelope";
import { UsageBatch, usageStream, usageVersion } from "#proto/bus/usage";
import { UsageEvent } from "#proto/usage";

/** `rest` is what this control cannot use: where it goes instead, and why, with none of its content. */
export type Reading = {
  events: UsageEvent[];
  rest?: { subject: string; body: Uint8Array | string; why: string };
};

export function readBatch(bytes: Uint8Array): Reading {
  const refuse = (why: string, subject = usageStream.unreadable): Reading => ({
    events: [],
    rest: { subject, body: bytes, why },
  });
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return refuse("it is not JSON");
  }
  const version = UsageBatch.pick({ version: true }).safeParse(content).data?.version ?? 0;
  if (version > usageVersion) return refuse("it is for a newer control", usageStream.subject(version));
  const batch = UsageBatch.safeParse(content);
  if (batch.error) return refuse(`it is no batch (${describeMisfit(batch.error)})`);

  const events: UsageEvent[] = [];
  const unread: unknown[] = [];
  let why = "";
  for (const each of batch.data.events) {
    const { data, error } = UsageEvent.safeParse(each);
    if (data) events.push(data);
    else if (unread.push(each) === 1) why = `an event is malformed (${describeMisfit(error)})`;
  }
  if (unread.length === 0) return { events };
  return {
    events,
    rest: { subject: usageStream.unreadable, body: JSON.stringify({ version, events: unread }), why },
  };
}
