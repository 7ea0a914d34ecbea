import { setTimeout as sleep } from "node:timers/promises";
import { expect, type TestContext, test } from "vitest";
import { until } from "#infra/nats/testing/toy";
import { limits } from "#proto/limits";
import type { Pool } from "#proto/pool";
import { request, scriptedPool } from "#services/pool/testing/scripted-engine";
import { describeInEachWiring, never } from "./wirings.ts";

const prefix = "const total = price + tax;\nconst total = ";
const long = { prefix, drafts: false, stop: { kind: "count", maxTokens: 200 } };

async function startScripted(options = {}) {
  const { engine, ask, forget, facts } = await scriptedPool({ slots: 1 }, options);
  const model = {
    ...facts,
    name: "scripted",
    device: "none",
    gpu: false,
    threads: 1,
    weightsMb: 0,
    cacheMb: 1,
  };
  const pool: Pool = { generate: ask, forget, status: async () => ({ state: "ready", model }) };
  return { engine, pool };
}

describeInEachWiring("a pool", (wire) => {
  async function start(context: TestContext, options = {}) {
    const { engine, pool: local } = await startScripted(options);
    const pool = await wire.pool(context, local);
    const ask = (fields: object, signal = never) => pool.generate(request(fields), signal);
    const slowDown = (): void => {
      engine.duringPass = () => sleep(engine.passes.length > 3 ? 100 : 0);
    };
    return { engine, local, pool, ask, slowDown };
  }

  test("tells its state and its model", async (context) => {
    const { pool, local } = await start(context);
    expect(await pool.status()).toEqual(await local.status());
  });

  test("answers each kind of request as its twin does, to the last digit", async (context) => {
    const [{ ask }, twin] = await Promise.all([start(context), startScripted()]);
    const snippets = [{ path: "tax.ts", text: "const tax = 2;" }];
    const scope = {
      indent: 0,
      entered: true,
      closed: false,
      continuations: [],
      closers: [],
      margins: [],
      longQuotes: [],
    };
    const finishes = new Set<string>();
    for (const fields of [
      { prefix, suffix: "\n}", path: "a.ts", repository: "shop", snippets, explain: true },
      { prefix: `${prefix}pri`, stop: { kind: "line", maxTokens: 48, lineStart: "const total = pri" } },
      { prefix, stop: { kind: "block", maxTokens: 40, scope }, lateSnippets: snippets, lineComment: "//" },
      { prefix, stop: { kind: "line", maxTokens: 48 }, giveUp: { kind: "product", below: 1 } },
      { prefix, drafts: false, handoff: { lead: prefix, text: "price + tax;", scores: [], typed: "" } },
      { prefix: "é😀 = 1;\n".repeat(limits.prefixChars / 10), explain: true },
      { prefix, stop: { kind: "count", maxTokens: 0 } },
    ]) {
      const result = await ask(fields);
      expect(result).toEqual(await twin.pool.generate(request(fields), never));
      finishes.add(result.finish);
    }
    expect([...finishes]).toEqual(expect.arrayContaining(["length", "doubt"]));
  });

  test("keeps a document's cache for its owner alone, until its tenant is forgotten", async (context) => {
    const { pool, ask } = await start(context);
    const isWarm = async (caller: object) => (await ask({ prefix, caller })).call.cachedTokens > 0;
    const [gone, kept] = [
      { tenant: "gone", user: "u" },
      { tenant: "kept", user: "u" },
    ];
    const narrow = { ...kept, repositories: ["web"] };
    expect([await isWarm(gone), await isWarm(kept), await isWarm(narrow), await isWarm(gone)]).toEqual([
      false,
      false,
      false,
      true,
    ]);
    await pool.forget?.({ tenant: "gone" });
    expect([await isWarm(gone), await isWarm(kept)]).toEqual([false, true]);
  });

  test("hands over what it has when cancelled, and stops computing", async (context) => {
    const { engine, ask, slowDown } = await start(context);
    const whole = await (await startScripted()).pool.generate(request(long), never);
    slowDown();
    const stop = new AbortController();
    const asked = ask(long, stop.signal);
    await until(() => expect(engine.passes.length).toBeGreaterThan(3));
    stop.abort();
    const { finish, text } = await asked;
    expect([finish, text !== "", whole.text.startsWith(text)]).toEqual(["cancelled", true, true]);
    const passes = engine.passes.length;
    await sleep(250);
    expect(engine.passes).toHaveLength(passes);
  });

  test("does nothing for a request that is cancelled already", async (context) => {
    const { engine, ask } = await start(context);
    expect(await ask(long, AbortSignal.abort())).toMatchObject({
      finish: "cancelled",
      text: "",
      call: { promptTokens: 0 },
    });
    expect(engine.passes).toEqual([]);
  });

  test("hands over what it has at the deadline", async (context) => {
    const { ask, slowDown } = await start(context);
    slowDown();
    const { finish, call } = await ask({ ...long, deadlineMs: 700 });
    expect([finish, call.outputTokens > 0]).toEqual(["deadline", true]);
  });

  test("is busy when its queue is full", async (context) => {
    const { engine, ask, slowDown } = await start(context, { queueLength: 0 });
    slowDown();
    const stop = new AbortController();
    const first = ask(long, stop.signal);
    await until(() => expect(engine.passes).not.toEqual([]));
    expect(await ask({ prefix, document: "other" })).toEqual({ kind: "refused", reason: "busy" });
    stop.abort();
    await first;
  });
});
