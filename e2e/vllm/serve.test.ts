import { expect, onTestFinished, test, vi } from "vitest";
import { runTandem } from "../testing/command.ts";
import { startCascade } from "../testing/server.ts";
import { openRig } from "./rig.ts";

const prefix = "numbers = [1, 2, 3, 4, 5, 6,";
const env = { TANDEM_VLLM_KEY: "hush-key", TANDEM_THREADS: "1" };
const rig = await openRig();

test("tandem serve --large URL answers from vLLM, and from the small tier while vLLM is down", async () => {
  const vllm = await rig.serve({ apiKey: "hush-key" });
  const server = await startCascade(["--large", `${vllm.url}/v1`, "--vllm-tokenizer", rig.tokenizer], {
    env,
  });
  onTestFinished(() => server.stop());
  expect((await server.status()).tiers.large.model).toMatchObject({
    name: "coder",
    engine: { version: "0.35.0" },
  });

  const fields = { prefix, path: "count.py", lines: "one" };
  const small = await server.complete({ ...fields, overrides: { tier: "small", outputTokens: 6 } });
  const large = await server.complete({ ...fields, overrides: { tier: "large", outputTokens: 6 } });
  expect(large).toMatchObject({
    source: "large",
    text: small.text,
    confidence: expect.closeTo(small.confidence, 1),
  });
  expect(large.text).toMatch(/^ 7, 8/);
  expect(large.calls[0].used).toEqual(["cached-tokens", "healing", "priority"]);

  await vllm.stop();
  await vi.waitUntil(async () => (await server.status()).tiers.large.state === "down", { timeout: 60_000 });
  const alone = await server.complete({ ...fields, trigger: "manual", overrides: { outputTokens: 4 } });
  expect(alone).toMatchObject({ source: "small", text: expect.stringMatching(/^ 7/) });
  const { status, stderr } = await server.stop();
  expect(status).toBe(0);
  expect(stderr).toContain("Serving coder (no fill-in-the-middle markers) on vllm 0.35.0");
  expect(stderr).not.toMatch(/hush|numbers/);
});

test("tandem doctor examines a server, here as the small tier, and completes through it", async () => {
  const vllm = await rig.serve({ apiKey: "hush-key" });
  const flags = ["--small", vllm.url, "--vllm-tokenizer", rig.tokenizer, "--port", "0", "--json"];
  const { checks } = JSON.parse((await runTandem(["doctor", ...flags], { env })).stdout);
  const states = Object.fromEntries(checks.map(({ name, state }) => [name, state]));
  expect(states).toMatchObject({ "small-tokenizer": "ok", "small-handoff": "ok", completion: "ok" });
});
