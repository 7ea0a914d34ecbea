import { expect, test } from "vitest";
import type { Tier } from "#proto/completion";
import type { GenerateResult, TierStatus } from "#proto/pool";
import { request } from "#services/pool/testing/scripted-engine";
import type { Nats } from "../../e2e/testing/nats.ts";
import { remotePool, servePool } from "./pool.ts";
import { natsFor, until } from "./testing/toy.ts";

const never = new AbortController().signal;
const busy: GenerateResult = { kind: "refused", reason: "busy" };

async function addWorker(nats: Nats, tier: Tier, status: TierStatus) {
  const worker = { status, documents: [] as string[], forgotten: [] as string[] };
  const serving = servePool(await nats.connect("pool"), tier, {
    async generate({ document }) {
      worker.documents.push(document);
      return busy;
    },
    status: async () => worker.status,
    forget: async ({ tenant }) => void worker.forgotten.push(tenant),
  });
  return Object.assign(worker, serving);
}

test("a tier's status is that of its best worker, and a large tier never seen is off", async (context) => {
  const nats = await natsFor(context, { permissions: true });
  const bus = await nats.connect("router");
  const [small, large] = [remotePool(bus, "small"), remotePool(bus, "large")];
  const becomes = (status: TierStatus) => until(async () => expect(await large.status()).toEqual(status));
  expect(await small.status()).toEqual({ state: "down", problem: "No replica of pool-small is running." });
  expect(await large.status()).toEqual({ state: "off" });

  const first = await addWorker(nats, "large", { state: "down", problem: "No GPU." });
  await becomes({ state: "down", problem: "No GPU." });
  const second = await addWorker(nats, "large", { state: "loading" });
  await becomes({ state: "loading" });
  expect(await large.generate(request({}), never)).toEqual({ kind: "refused", reason: "unavailable" });
  second.status = { state: "ready", pid: 7 };
  await becomes({ state: "ready" });
  await Promise.all([first.drain(), second.drain()]);
  await becomes({ state: "down", problem: "No replica of pool-large is running." });
  await nats.stop();
  await until(async () => expect((await large.status()).problem).toMatch(/NATS/));
});

test("a busy worker costs one retry, and every worker forgets", async (context) => {
  const nats = await natsFor(context, { permissions: true });
  const states = ["ready", "ready", "ready", "loading"] as const;
  const workers = await Promise.all(states.map((state) => addWorker(nats, "small", { state })));
  const pool = remotePool(await nats.connect("router"), "small");
  await until(async () => {
    for (const worker of workers) worker.forgotten = [];
    await pool.forget({ tenant: "acme" });
    expect(workers.map(({ forgotten }) => forgotten)).toEqual(Array(4).fill(["acme"]));
  });
  expect(await pool.generate(request({}), never)).toEqual(busy);
  expect(workers.flatMap(({ documents }) => documents)).toEqual(["d", "d"]);
  expect(workers[3]?.documents).toEqual([]);
});
