import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, type TestContext, vi } from "vitest";
import { z } from "zod";
import type { Contract, ServiceOf } from "#proto/bus/contract";
import { launch } from "../../../e2e/testing/command.ts";
import { type Nats, type NatsOptions, startNats } from "../../../e2e/testing/nats.ts";
import { type Replicas, reach } from "../reach.ts";
import { type ServeOptions, serve } from "../serve.ts";

const work = {
  request: z.object({ text: z.string(), ms: z.number().optional() }),
  result: z.object({ text: z.string(), by: z.string(), aborted: z.boolean() }),
};

/** Takes `ms` to hand its text back. */
export const toy = {
  name: "toy",
  version: 1,
  methods: { work, note: { ...work, outlivesCaller: true } },
} satisfies Contract;

export const deadlineMs = 60_000;

export const until = <T>(check: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** A server that closes with the test. */
export async function natsFor(context: TestContext, options?: NatsOptions): Promise<Nats> {
  const nats = await startNats(context, options);
  onTestFinished(nats.close);
  return nats;
}

type Changes = ServeOptions<undefined> & { contract?: Contract; work?: ServiceOf<typeof toy>["work"] };

export async function addWorker(nats: Nats, { contract = toy, work, ...options }: Changes = {}) {
  const said: string[] = [];
  const bus = await nats.connect("pool", { say: (line) => void said.push(line) });
  const events: string[] = [];
  const run: ServiceOf<typeof toy>["work"] = async ({ text, ms = 0 }, signal) => {
    events.push(`started ${text}`);
    const aborted = await sleep(ms, false, { signal }).catch(() => true);
    events.push(`${aborted ? "aborted" : "finished"} ${text}`);
    return { text, by: bus.replica, aborted };
  };
  const serving = serve(bus, contract, { work: work ?? run, note: run }, options);
  return { id: bus.replica, bus, events, said, ...serving };
}

/** Resolves once it has heard of that many replicas, and `ready` of them are ready. */
export async function addCaller(nats: Nats, count: number, ready = count) {
  const said: string[] = [];
  const bus = await nats.connect("router", { say: (line) => void said.push(line) });
  const replicas = reach(bus, toy);
  await until(() => {
    expect(replicas.list()).toHaveLength(count);
    expect(replicas.list().filter((replica) => replica.ready)).toHaveLength(ready);
  });
  return { bus, said, ...replicas };
}

/** A key whose first choice is this replica. */
export function keyFor({ choose }: Pick<Replicas<typeof toy>, "choose">, id: string): string {
  const key = Array.from({ length: 1_000 }, (_, n) => `key-${n}`).find((each) => choose(each)?.id === id);
  if (!key) throw new Error(`No key leads to ${id}.`);
  return key;
}

export async function spawnWorker({ url }: Nats, part: "serve" | "call" = "serve") {
  const program = [process.execPath, fileURLToPath(new URL("worker.js", import.meta.url))];
  const { child, output } = launch([url, part], { program });
  onTestFinished(() => void child.kill("SIGKILL"));
  await until(() => expect(output.stdout, output.stderr).toContain("\n"));
  const [id = ""] = output.stdout.split("\n");
  return { id, child, events: () => output.stdout.split("\n").slice(1, -1) };
}
