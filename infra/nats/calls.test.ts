import { expect, test } from "vitest";
import { directoryChanged } from "#proto/bus/topics";
import { LimitError, TandemError } from "#proto/errors";
import { reach } from "./reach.ts";
import { addCaller, addWorker, deadlineMs, keyFor, natsFor, toy, until } from "./testing/toy.ts";

const terms = { key: "k", deadlineMs };

test("two callers send each key to the same one of three workers", async (context) => {
  const nats = await natsFor(context);
  await Promise.all([addWorker(nats), addWorker(nats), addWorker(nats)]);
  const callers = await Promise.all([addCaller(nats, 3), addCaller(nats, 3)]);
  const homes = new Set<string>();
  for (let n = 0; n < 60; n++) {
    const key = `document-${n}`;
    const results = await Promise.all(
      callers.map(({ call }) => call("work", { text: key }, { key, deadlineMs })),
    );
    const home = callers[0].choose(key)?.id ?? "";
    expect(results).toEqual(Array(2).fill({ text: key, by: home, aborted: false }));
    homes.add(home);
  }
  expect(homes.size).toBe(3);
});

test("a full worker's calls spill over, for a caller that made none of them too, and come back", async (context) => {
  const nats = await natsFor(context);
  const [home, other] = await Promise.all([addWorker(nats), addWorker(nats)]);
  const [heavy, light] = await Promise.all([addCaller(nats, 2), addCaller(nats, 2)]);
  const key = keyFor(heavy, home.id);
  const stop = new AbortController();
  const calls = Array.from({ length: 4 }, () =>
    heavy.call(
      "work",
      { text: "long", ms: deadlineMs },
      { key, deadlineMs, signal: stop.signal, graceMs: deadlineMs },
    ),
  );
  expect(heavy.choose(key)?.id).toBe(other.id);
  await until(() => expect(light.choose(key)?.id).toBe(other.id));
  stop.abort();
  expect(await Promise.all(calls)).toEqual(Array(4).fill({ text: "long", by: home.id, aborted: true }));
  await until(() => expect(light.choose(key)?.id).toBe(home.id));
});

test("a key that stays keeps to the replica that last served it, until that one goes", async (context) => {
  const nats = await natsFor(context);
  const workers = await Promise.all([addWorker(nats), addWorker(nats)]);
  const { call, list, choose } = reach(await nats.connect("router"), toy, { stays: true });
  await until(() => expect(list().filter(({ ready }) => ready)).toHaveLength(2));
  const first = choose("k")?.id;
  const moved = await call("work", { text: "a" }, { ...terms, isBusy: ({ by }) => by === first });
  expect(moved.by).not.toBe(first);
  expect((await call("work", { text: "b" }, terms)).by).toBe(moved.by);
  await workers.find(({ id }) => id === moved.by)?.drain();
  expect((await call("work", { text: "c" }, terms)).by).toBe(first);
});

test("a busy answer is retried once, and no more", async (context) => {
  const nats = await natsFor(context);
  const workers = await Promise.all([addWorker(nats), addWorker(nats), addWorker(nats)]);
  const { call, choose } = await addCaller(nats, 3);
  const first = choose("k")?.id;
  expect((await call("work", { text: "a" }, { ...terms, isBusy: ({ by }) => by === first })).by).not.toBe(
    first,
  );
  await call("work", { text: "b" }, { ...terms, isBusy: () => true });
  expect(workers.filter(({ events }) => events.includes("started b"))).toHaveLength(2);
});

test("the service learns the time left, and is aborted after it", async (context) => {
  const nats = await natsFor(context);
  await addWorker(nats, {
    work: (_, signal, leftMs) =>
      new Promise((resolve) =>
        signal.addEventListener("abort", () => resolve({ text: `${leftMs}`, by: "", aborted: true })),
      ),
  });
  const { call } = await addCaller(nats, 1);
  const { text } = await call("work", { text: "" }, { key: "", deadlineMs: 300, graceMs: deadlineMs });
  expect(Number(text)).toBeGreaterThan(0);
  expect(Number(text)).toBeLessThan(300);
});

test("a service that never returns costs the deadline, and does not hold up a drain for ever", async (context) => {
  const nats = await natsFor(context);
  const worker = await addWorker(nats, { work: () => new Promise(() => {}) });
  const { call, list } = await addCaller(nats, 1);
  await expect(call("work", { text: "" }, { key: "", deadlineMs: 50 })).rejects.toMatchObject({
    code: "request-timeout",
  });
  const stop = new AbortController();
  const cancelled = call("work", { text: "" }, { ...terms, signal: stop.signal });
  stop.abort(new Error("superseded"));
  await expect(cancelled).rejects.toThrow("superseded");
  await worker.drain();
  await until(() => expect(list()).toEqual([]));
});

test("errors cross with their class and code, are not retried, and keep their text out of the log", async (context) => {
  const nats = await natsFor(context);
  const errors = {
    limit: new LimitError("Slow down.", 7),
    known: new TandemError("forbidden", "No."),
    bug: new TypeError("my_code"),
  };
  let runs = 0;
  const work = async ({ text }) => {
    runs++;
    throw errors[text];
  };
  const workers = await Promise.all([addWorker(nats, { work }), addWorker(nats, { work })]);
  const { call } = await addCaller(nats, 2);
  const errorOf = (text: string) => call("work", { text }, terms).catch((error) => error);
  expect(await errorOf("limit")).toStrictEqual(errors.limit);
  expect(await errorOf("known")).toStrictEqual(errors.known);
  expect(await errorOf("bug")).toStrictEqual(new Error("my_code"));
  expect(runs).toBe(3);
  const log = workers.flatMap(({ said }) => said).join("\n");
  expect(log).toMatch(/toy\/work failed:\n +at /);
  expect(log).not.toContain("my_code");
});

test("messages larger than the server's limit arrive whole, with their lone surrogates", async (context) => {
  const nats = await natsFor(context, { config: "max_payload: 4096" });
  await addWorker(nats);
  const { call } = await addCaller(nats, 1);
  const nearTheLimit = Array.from({ length: 300 }, (_, n) => "x".repeat(3_800 + n));
  const texts = [...nearTheLimit, "😀é\ud800\0\r\n".repeat(100_000), "\ufeff\udc00".repeat(9_000)];
  const results = await Promise.all(texts.map((text) => call("work", { text }, terms)));
  expect(results.filter(({ text }, n) => text !== texts[n])).toHaveLength(0);
});

test("a request or a result beyond all bounds is refused by name", async (context) => {
  const nats = await natsFor(context);
  const huge = "x".repeat(33 * 2 ** 20);
  await addWorker(nats, { work: async () => ({ text: huge, by: "", aborted: false }) });
  const { call, list } = await addCaller(nats, 1);
  for (const text of [huge, ""])
    await expect(call("work", { text }, terms)).rejects.toMatchObject({ code: "body-too-large" });
  expect(list()[0]?.load).toBe(0);
});

test("a rolling restart fails no call", async (context) => {
  const nats = await natsFor(context);
  const workers = await Promise.all([addWorker(nats), addWorker(nats)]);
  const caller = await addCaller(nats, 2);
  const results: { by: string; aborted: boolean }[] = [];
  let isRolling = true;
  const typing = Array.from({ length: 12 }, async (_, n) => {
    for (let turn = 0; isRolling; turn++)
      results.push(await caller.call("work", { text: "", ms: n * 40 }, { key: `${n} ${turn}`, deadlineMs }));
  });
  for (const old of workers) {
    await old.drain();
    await old.bus.close();
    const { id } = await addWorker(nats);
    await until(() => expect(results.map(({ by }) => by)).toContain(id));
  }
  isRolling = false;
  await Promise.all(typing);
  expect(results.filter(({ aborted }) => aborted)).toEqual([]);
  expect(new Set(results.map(({ by }) => by)).size).toBe(4);
});

test("an unready worker gets broadcasts but no calls, and its readiness is told", async (context) => {
  const nats = await natsFor(context);
  let ready = false;
  const worker = await addWorker(nats, { announce: () => ({ ready }) });
  const { call, broadcast, onChange } = await addCaller(nats, 1, 0);
  await expect(call("work", { text: "a" }, terms)).rejects.toThrow("No replica of toy is ready.");
  expect(await broadcast("note", { text: "b" }, terms)).toMatchObject([{ value: { by: worker.id } }]);
  ready = true;
  await new Promise<void>((resolve) => onChange(resolve));
  expect((await call("work", { text: "c" }, terms)).text).toBe("c");
});

test("a topic reaches every subscriber until it unsubscribes, whatever another one throws", async (context) => {
  const nats = await natsFor(context);
  const [control, router] = [await nats.connect("control"), nats.open("router")];
  const heard: string[] = [];
  const end = router.subscribe(directoryChanged, () => {
    heard.push("first");
    throw new Error("a bug");
  });
  router.subscribe(directoryChanged, () => heard.push("second"));
  await (await router.connection()).flush();
  control.publish(directoryChanged, {});
  await until(() => expect(heard.toSorted()).toEqual(["first", "second"]));
  end();
  control.publish(directoryChanged, {});
  await until(() => expect(heard.toSorted()).toEqual(["first", "second", "second"]));
});
