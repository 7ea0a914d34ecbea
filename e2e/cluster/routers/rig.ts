import { once } from "node:events";
import { expect, onTestFinished, vi } from "vitest";
import { serveDirectory } from "#infra/nats/directory";
import { servePool } from "#infra/nats/pool";
import { remotePeers } from "#infra/nats/routers/peers";
import { consumeUsage } from "#infra/nats/usage/consumer";
import { directoryChanged } from "#proto/bus/topics";
import { joinRouters } from "#services/cli/roles/router";
import { scriptedDirectory } from "../../../services/router/testing/directory.ts";
import { startNats } from "../../testing/nats.ts";

export const patiently = { timeout: 30_000 };
export const never = new AbortController().signal;

const counts = { promptTokens: 10, cachedTokens: 0, outputTokens: 2, draftTokens: 0, acceptedDraftTokens: 0 };
const times = { decodePasses: 1, prefillMs: 1, decodeMs: 1, afterFirstTokenMs: 1 };

/** `write` gives a text and its probability. While `waits`, a call runs until it is cancelled or released. */
export function scriptedWorker(tier, write = () => [`${tier}Answer();\n`, 1]) {
  let gate = new AbortController();
  const worker = {
    waits: false,
    asked: [],
    cancelled: 0,
    release() {
      worker.waits = false;
      gate.abort();
      gate = new AbortController();
    },
    status: async () => ({ state: "ready" }),
    async generate(request, signal) {
      worker.asked.push(request);
      if (worker.waits) await Promise.race([once(signal, "abort"), once(gate.signal, "abort")]);
      if (signal.aborted) worker.cancelled++;
      const [text, probability] = write(request);
      const scores = [{ end: text.length, probability, runnerUp: 0, masked: false }];
      const finish = signal.aborted ? "cancelled" : "stop";
      return {
        kind: "generated",
        text,
        finish,
        scores,
        sawSuffix: true,
        call: { tier, ...counts, ...times },
      };
    },
  };
  return worker;
}

/** A real server with each role's permissions, and roles that run in the test's own process. */
export async function openRig(context, { permissions = true } = {}) {
  const nats = await startNats(context, { permissions });
  const closers = [];
  onTestFinished(async () => {
    await Promise.all(closers.map((close) => close()));
    await nats.close();
    expect(nats.log()).not.toContain("Violation");
  });
  const observer = remotePeers(await nats.connect("router"));
  const directory = scriptedDirectory();
  const events = [];
  let users = 0;

  return {
    nats,
    directory,
    events,
    observer,
    async addWorker(tier, worker = scriptedWorker(tier)) {
      const bus = await nats.connect("pool");
      servePool(bus, tier, worker);
      return Object.assign(worker, { bus });
    },
    async addControl(keysOn = true) {
      const bus = await nats.connect("control");
      const serving = serveDirectory(bus, directory, {
        announce: () => ({ ready: true, facts: { keysOn } }),
      });
      const usage = consumeUsage(
        bus,
        { record: async (batch) => void events.push(...batch.events) },
        () => {},
      );
      const stop = () => Promise.all([serving.drain(), usage.close()]);
      closers.push(usage.close);
      return { stop, caughtUp: usage.caughtUp, announceChange: () => bus.publish(directoryChanged, {}) };
    },
    async addRouter(options = {}) {
      const [bus, said] = [await nats.connect("router"), []];
      const say = (line) => said.push(line);
      const joined = joinRouters(bus, {
        routing: { policy: "gain", dial: 0.4 },
        hasLarge: true,
        say,
        ...options,
      });
      closers.push(joined.close);
      await joined.started;
      const complete = (caller, fields = {}, signal = never) =>
        joined.router.complete({ caller, path: "a.js", prefix: "x = ", ...fields }, signal);
      return { ...joined, id: bus.replica, bus, said, complete };
    },
    /** A new developer of the tenant, whom that router owns. It waits until the router is ready. */
    developerAt: (router, tenant = "default") =>
      vi.waitFor(
        () => {
          const user = `dev${users++}`;
          expect(observer.ownerOf(JSON.stringify([tenant, user]))).toBe(router);
          return { tenant, user };
        },
        { ...patiently, interval: 5 },
      ),
  };
}
