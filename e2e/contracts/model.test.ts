import { afterAll, beforeAll, expect, test } from "vitest";
import { locateLibraries } from "#services/pool/libraries/locate";
import { type SupervisedPool, startPool } from "#services/pool/process/supervisor";
import { request } from "#services/pool/testing/scripted-engine";
import { scratchFolder } from "../testing/folders.ts";
import { tinyModelPath } from "../testing/tiny.ts";
import { describeInEachWiring, never } from "./wirings.ts";

let local: SupervisedPool;

beforeAll(async () => {
  const where = { device: "cpu", directory: scratchFolder(), onProgress() {}, say() {} };
  const model = { name: "tiny", path: await tinyModelPath() };
  const options = {
    tier: "small",
    model,
    device: "cpu",
    layout: "anchored",
    threads: 1,
    environment: process.env,
  };
  local = await startPool(
    { ...options, libraryDirs: await locateLibraries(where, never) },
    console.error,
    never,
  );
});
afterAll(() => local?.close());

describeInEachWiring("a pool on the real model", (wire) => {
  test("completes, reuses its cache, and forgets", async (context) => {
    const pool = await wire.pool(context, local);
    const prefix = "function add(a, b) {\n  return a +";
    const ask = () => pool.generate(request({ prefix, stop: { kind: "line", maxTokens: 16 } }), never);
    expect(await pool.status()).toMatchObject({ state: "ready", model: { name: "tiny", threads: 1 } });
    const [cold, warm] = [await ask(), await ask()];
    expect(cold).toMatchObject({
      text: expect.stringMatching(/^ b;/),
      finish: "stop",
      call: { cachedTokens: 0 },
    });
    expect(warm.text).toBe(cold.text);
    expect(warm.call.cachedTokens).toBeGreaterThan(0);
    await pool.forget?.({ tenant: "t" });
    expect((await ask()).call.cachedTokens).toBe(0);
    await pool.forget?.({ tenant: "t" });
  });
});
