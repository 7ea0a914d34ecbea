// A process to kill or freeze: `worker.js URL serve` answers the toy contract, and `worker.js URL call` waits for it.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { openBus } from "#infra/nats/bus";
import { reach } from "#infra/nats/reach";
import { serve } from "#infra/nats/serve";

const [url, part] = process.argv.slice(2);
const work = { request: z.object({ text: z.string(), ms: z.number().optional() }), result: z.unknown() };
const contract = { name: "toy", version: 1, methods: { work, note: { ...work, outlivesCaller: true } } };
const bus = openBus({ servers: [url], role: "pool", say() {} });
process.stdin.resume().on("end", () => process.exit());
await bus.connection();
console.log(bus.replica);

async function run({ text, ms = 0 }, signal) {
  console.log(`started ${text}`);
  const aborted = await sleep(ms, false, { signal }).catch(() => true);
  console.log(`${aborted ? "aborted" : "finished"} ${text}`);
  return { text, by: bus.replica, aborted };
}

if (part === "serve") serve(bus, contract, { work: run, note: run });
else await reach(bus, contract).call("work", { text: "orphan", ms: 60_000 }, { key: "", deadlineMs: 60_000 });
