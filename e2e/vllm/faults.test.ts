import { expect, test, vi } from "vitest";
import { hubFiles, serveFiles } from "#services/pool/models/testing/file-server";
import { scratchFolder } from "../testing/folders.ts";
import { openRig } from "./rig.ts";

const fields = { prefix: "launch_code = [1, 2, 3,", stop: { kind: "line", maxTokens: 2 } };
const unavailable = { kind: "refused", reason: "unavailable" };
const becomes = (pool, status) =>
  vi.waitFor(async () => expect(await pool.status()).toMatchObject(status), { timeout: 60_000 });
const rig = await openRig();

test("a server that is down at the start, then restarts with another model, is followed", async () => {
  const server = await rig.serve();
  await server.stop();
  const { pool, ask, log } = await rig.connect(server);
  expect(await pool.status()).toEqual({ state: "down", problem: expect.stringContaining("ECONNREFUSED") });
  expect(await ask(fields)).toEqual(unavailable);
  await server.start();
  await becomes(pool, { state: "ready", model: { name: "coder" } });

  // Too quick for a connection to be refused, as behind a load balancer.
  Object.assign(server.flags, { name: "other", root: "example/other", scaleOut: false });
  await becomes(pool, {
    model: { name: "other", engine: { features: ["cached-tokens", "healing", "priority"] } },
  });
  expect((await ask(fields)).text).toBe(" 4");
  expect(log.map((line) => line.replace(server.url, "URL"))).toEqual([
    "The large tier is down. Cannot reach the vLLM server at URL (ECONNREFUSED).",
    "The large tier is ready again.",
    "The large tier is down. URL now serves another model.",
    "The large tier is ready again.",
  ]);
});

test("three failures open the circuit, refusals do not, and nothing that the server echoes is repeated", async () => {
  const server = await rig.serve({ apiKey: "hush-key" });
  const { pool, ask, log } = await rig.connect(server, {
    vllm: { key: "hush-key", url: `${server.url}/v1/` },
  });
  for (const [failure, reason] of [
    [400, "unavailable"],
    [503, "busy"],
  ]) {
    server.flags.failure = failure;
    for (let i = 0; i < 4; i++) expect(await ask(fields)).toEqual({ kind: "refused", reason });
    expect((await pool.status()).state).toBe("ready");
  }
  server.flags.failure = 500;
  for (let i = 0; i < 3; i++) expect(await ask(fields)).toEqual(unavailable);
  const status = await pool.status();
  expect(status).toEqual({ state: "down", problem: expect.stringContaining("HTTP 500") });
  expect(JSON.stringify([log, status])).not.toMatch(/launch|hush|failed on/);
  expect(log[0]).toContain("HTTP 400");

  server.flags.failure = undefined;
  await becomes(pool, { state: "ready" });
  expect((await ask(fields)).text).toBe(" 4");
});

test("the tokenizer is fetched once, by the name that the server loaded, and no keystroke asks the server for tokens", async () => {
  const hub = await serveFiles(
    hubFiles("example/coder", { "tokenizer.json": Buffer.from(JSON.stringify(rig.tokenizerFile)) }),
  );
  const server = await rig.serve();
  const vllm = { tokenizer: undefined, store: { directory: scratchFolder(), hubUrl: hub.url } };
  await (await rig.connect(server, { vllm })).pool.close();
  const { ask } = await rig.connect(server, { vllm });
  expect(hub.seen.map(({ path }) => path)).toEqual(["/example/coder/resolve/main/tokenizer.json"]);
  server.routesAsked.length = 0;
  expect((await ask(fields)).text).toBe(" 4");
  expect(server.routesAsked.filter((route) => route.includes("tokenize"))).toEqual([]);
});

test("a server that lets one salt read another's cache is not used", async () => {
  const { pool, ask } = await rig.connect(await rig.serve({ droppedField: "cache_salt" }));
  expect(await pool.status()).toEqual({
    state: "down",
    problem: expect.stringContaining("ignores cache_salt"),
  });
  expect(await ask(fields)).toEqual(unavailable);
});

test("an engine that hangs behind a healthy /health is found out by the deadlines that it misses", async () => {
  const server = await rig.serve();
  const { pool, ask } = await rig.connect(server, { vllm: { timeoutMs: 4000 } });
  await becomes(pool, { state: "ready" });
  server.flags.failure = "hang";
  expect(await ask({ ...fields, deadlineMs: 50 })).toMatchObject({ finish: "deadline", text: "" });
  await becomes(pool, { state: "down", problem: expect.stringContaining("silent for 4000 ms") });
});
