import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { reach } from "./reach.ts";
import { addCaller, addWorker, deadlineMs, natsFor, toy, until } from "./testing/toy.ts";
import { timing } from "./timing.ts";

test.for(["SIGKILL", "SIGSTOP"] as const)(
  "calls fail when NATS gets %s, are not kept, and work once it is back",
  async (signal, context) => {
    const nats = await natsFor(context);
    const worker = await addWorker(nats);
    const { call, bus, said } = await addCaller(nats, 1);
    let connections = 0;
    bus.onReconnect(() => connections++);
    const terms = { key: "", deadlineMs };
    const underWay = call("work", { text: "under way", ms: deadlineMs }, terms).catch((error) => error);
    await until(() => expect(worker.events).toHaveLength(1));
    const pid = nats.pid() ?? Number.NaN;
    await (signal === "SIGKILL" ? nats.stop(signal) : process.kill(pid, signal));

    expect(await underWay).toMatchObject({
      code: "peer-unavailable",
      message: "Lost the connection to NATS.",
    });
    expect(bus.connected()).toBe(false);
    const refusal = call("work", { text: "meanwhile" }, terms).catch(({ code }) => code);
    expect(await Promise.race([refusal, sleep(0, "waited")])).toBe("peer-unavailable");

    await (signal === "SIGKILL" ? nats.start() : process.kill(pid, "SIGCONT"));
    await until(() => call("work", { text: "after" }, terms));
    await until(() => expect(worker.events).toContain("aborted under way"));
    expect(worker.events).not.toContain("started meanwhile");
    expect(connections).toBe(1);
    expect(said.at(-1)).toMatch(/^Connected to NATS/);
  },
);

test("a bus that starts before NATS says why it waits, once, and then joins", async (context) => {
  const nats = await natsFor(context);
  await nats.stop();
  const said: string[] = [];
  const bus = nats.open("router", { say: (line) => void said.push(line) });
  const { call } = reach(bus, toy);
  const abandoned = nats.open("router");
  const waiting = abandoned.connection().catch(({ code }) => code);
  await abandoned.close();
  expect(await waiting).toBe("peer-unavailable");
  await expect(bus.connection(AbortSignal.timeout(3 * timing.redialMs))).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await expect(call("work", { text: "" }, { key: "", deadlineMs })).rejects.toThrow("connection refused");
  expect(said).toEqual([`Cannot connect to NATS at ${nats.url}: connection refused. Trying again.`]);
  await nats.start();
  await addWorker(nats);
  await until(() => call("work", { text: "" }, { key: "", deadlineMs }));
});

test("a bus that starts while NATS is frozen says so, and joins when it thaws", async (context) => {
  const nats = await natsFor(context);
  const pid = nats.pid() ?? Number.NaN;
  process.kill(pid, "SIGSTOP");
  const bus = nats.open("router");
  await until(() => expect(bus.problem()).toContain("it did not answer in time"));
  process.kill(pid, "SIGCONT");
  await bus.connection();
  expect(bus.problem()).toBeUndefined();
});
