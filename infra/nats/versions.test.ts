import { headers } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { z } from "zod";
import { reach } from "./reach.ts";
import { addCaller, addWorker, deadlineMs, keyFor, natsFor, toy, until } from "./testing/toy.ts";

const terms = { key: "", deadlineMs };

test("a call's messages are those of version 1, subject by subject", async (context) => {
  const nats = await natsFor(context);
  const worker = await addWorker(nats);
  const caller = await addCaller(nats, 1);
  const tap = await (await nats.connect("control")).connection();
  const seen = new Set<string>();
  tap.subscribe(">", {
    callback(_, { subject, reply, data }) {
      const line = `${subject} ${reply || "-"} ${Buffer.from(data)}`.replace(/toy\.\w+ /g, "toy.N ");
      seen.add(
        line
          .replace(/-[\da-f]{12}/g, "-ID")
          .replace(/(?<="deadlineMs":)[\d.]+/, "MS")
          .replace(/(?<="load":)\d+/, "N"),
      );
    },
  });
  await tap.flush();
  reach(caller.bus, toy);
  const stop = new AbortController();
  const result = caller.call(
    "work",
    { text: "a", ms: deadlineMs },
    { ...terms, signal: stop.signal, graceMs: deadlineMs },
  );
  await until(() => expect([...seen].join()).toContain("probe"));
  stop.abort();
  await result;
  await worker.drain();
  await tap.flush();
  const announced = (state: string) =>
    `tandem.announce.toy - {"replica":"pool-ID","versions":[1],"methods":["work","note"],"state":"${state}","load":N,"capacity":4}`;
  expect(seen).toEqual(
    new Set([
      "tandem.discover.toy - {}",
      ...["ready", "leaving", "gone"].map(announced),
      'tandem.call.toy.pool-ID _INBOX_router.router-ID.toy.N {"kind":"call","version":1,"method":"work","deadlineMs":MS,"request":{"text":"a","ms":60000}}',
      'tandem.call.toy.pool-ID _INBOX_router.router-ID.toy.N {"kind":"probe"}',
      'tandem.call.toy.pool-ID _INBOX_router.router-ID.toy.N {"kind":"cancel"}',
      '_INBOX_router.router-ID.toy.N - {"kind":"working","load":N}',
      '_INBOX_router.router-ID.toy.N - {"kind":"result","result":{"text":"a","by":"pool-ID","aborted":true},"load":N}',
    ]),
  );
});

test("calls go round another version and a missing method, or are refused by name", async (context) => {
  const nats = await natsFor(context);
  const newer = await addWorker(nats, { contract: { ...toy, version: 2 } });
  const caller = await addCaller(nats, 1, 0);
  await expect(caller.call("work", { text: "" }, terms)).rejects.toThrow(
    "No replica of toy speaks version 1.",
  );
  expect(caller.said).toContain(`${newer.id} gets no calls: it speaks version 2 of toy, not 1.`);

  const older = await addWorker(nats, { contract: { ...toy, methods: { note: toy.methods.note } } });
  await until(() => expect(caller.choose("")?.id).toBe(older.id));
  await expect(caller.call("work", { text: "" }, terms)).rejects.toThrow(
    "No replica of toy has the method work.",
  );

  const same = await addWorker(nats);
  await until(() => keyFor(caller, same.id));
  expect((await caller.call("work", { text: "" }, { key: keyFor(caller, older.id), deadlineMs })).by).toBe(
    same.id,
  );
});

test("a request that an older worker cannot read goes to one that can, and its text to no log", async (context) => {
  const nats = await natsFor(context);
  const work = { ...toy.methods.work, request: z.object({ text: z.enum(["old"]) }) };
  const older = await addWorker(nats, { contract: { ...toy, methods: { work } } });
  const caller = await addCaller(nats, 1);
  const refusal = `${older.id} cannot read the request (text: invalid value).`;
  await expect(caller.call("work", { text: "new" }, terms)).rejects.toThrow(refusal);
  const newer = await addWorker(nats);
  await until(() => keyFor(caller, newer.id));
  expect((await caller.call("work", { text: "new" }, { key: keyFor(caller, older.id), deadlineMs })).by).toBe(
    newer.id,
  );
  expect(caller.said.slice(1)).toEqual([refusal]);
});

test("a worker declines what it cannot take, with the reason", async (context) => {
  const nats = await natsFor(context);
  const { id } = await addWorker(nats);
  const connection = await (await addCaller(nats, 1)).bus.connection();
  const ask = async (order: unknown) =>
    (
      await connection.request(`tandem.call.toy.${id}`, JSON.stringify(order), { timeout: deadlineMs })
    ).json();
  const call = { kind: "call", version: 1, method: "work", deadlineMs, request: { text: "" } };
  expect(await ask({ ...call, version: 2 })).toMatchObject({
    reason: "version",
    message: `${id} speaks version 1 of toy, not 2.`,
  });
  expect(await ask({ ...call, method: "constructor" })).toMatchObject({ kind: "declined", reason: "method" });
  expect(await ask({ kind: "pause" })).toMatchObject({ kind: "declined", reason: "unreadable" });
  expect(await ask({ kind: "probe" })).toMatchObject({ kind: "declined", reason: "lost" });
});

test("a result that does not fit is refused by name", async (context) => {
  const nats = await natsFor(context);
  const { id } = await addWorker(nats, { work: async () => ({ text: 7, by: "", aborted: false }) as never });
  const { call } = await addCaller(nats, 1);
  await expect(call("work", { text: "" }, terms)).rejects.toThrow(
    `Cannot read the result from ${id} (text: invalid type).`,
  );
});

test("malformed messages on every subject harm neither a replica nor a call under way", async (context) => {
  const nats = await natsFor(context);
  const worker = await addWorker(nats);
  const caller = await addCaller(nats, 1);
  const other = await (await nats.connect("control")).connection();
  const calls = other.subscribe(`tandem.call.toy.${worker.id}`, { max: 1 })[Symbol.asyncIterator]();
  await other.flush();
  const stop = new AbortController();
  const result = caller.call(
    "work",
    { text: "a", ms: deadlineMs },
    { ...terms, signal: stop.signal, graceMs: deadlineMs },
  );
  const { subject, reply } = (await calls.next()).value;

  const announcement = {
    replica: "a b.>",
    versions: [1],
    methods: ["work"],
    state: "ready",
    load: 0,
    capacity: 1,
  };
  const call = { kind: "call", version: 1, method: "work", deadlineMs: 1, request: { text: "b", ms: 9 } };
  const objects = [
    null,
    [],
    7,
    { kind: "call" },
    { ...call, deadlineMs: -1 },
    { kind: "failed" },
    announcement,
  ];
  const bodies = [
    "",
    "{",
    "[".repeat(99_999),
    Uint8Array.of(0xff, 0),
    ...objects.map((each) => JSON.stringify(each)),
  ];
  for (const to of [subject, reply, "tandem.announce.toy", "tandem.discover.toy"])
    for (const body of bodies)
      for (const part of ["", "x", "a 0 999999999", "a 0 1", "b 5 9", "c 0 0"]) {
        const withPart = headers();
        withPart.set("Tandem-Part", part);
        other.publish(to, body, { headers: withPart, reply: part === "x" ? undefined : "elsewhere" });
      }
  await other.flush();

  expect((await caller.call("work", { text: "c" }, terms)).text).toBe("c");
  expect(caller.list().map(({ id }) => id)).toEqual([worker.id]);
  stop.abort();
  expect(await result).toEqual({ text: "a", by: worker.id, aborted: true });
  expect(caller.said.length).toBeLessThan(20);
  expect([...caller.said, ...worker.said].join()).not.toContain("failed");
});
