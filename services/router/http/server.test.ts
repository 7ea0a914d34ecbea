import { expect, test, vi } from "vitest";
import { startScriptedServer, suggestion } from "./testing/scripted-server.ts";

test("a completion reaches the router as the local caller", async () => {
  const server = await startScriptedServer();
  const answer = await server.post("/tandem/v1/complete", { prefix: "return ", lines: "one" });
  expect(answer).toMatchObject({ status: 200, body: suggestion });
  expect(server.asked).toEqual([
    { prefix: "return ", lines: "one", caller: { tenant: "default", user: "local" } },
  ]);
});

test.each([
  ["ready", 200],
  ["loading", 503],
  ["down", 503],
] as const)("while the small tier is %s, /readyz is %i and /healthz 200", async (state, status) => {
  const tiers = { small: { state }, large: { state: "off" as const } };
  const server = await startScriptedServer({ status: async () => ({ tiers }) });
  expect((await server.send("/readyz")).status).toBe(status);
  expect((await server.send("/healthz")).status).toBe(200);
  expect((await server.send("/tandem/v1/status")).body).toEqual({ tiers });
});

test.each([
  ["/tandem/v1/complete", { prefix: "a" }],
  ["/v1/completions", { segments: { prefix: "a" } }],
])("a client that hangs up on %s aborts the router's signal, and not before", async (route, body) => {
  const signals: AbortSignal[] = [];
  const server = await startScriptedServer({
    complete: (_request, signal) => {
      signals.push(signal);
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve(suggestion)));
    },
  });
  const client = new AbortController();
  const headers = { "content-type": "application/json" };
  const sent = fetch(server.url + route, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    signal: client.signal,
  });
  await vi.waitUntil(() => signals.length === 1, 10_000);
  await server.send("/healthz");
  expect(signals[0]?.aborted).toBe(false);

  client.abort();
  await expect(sent).rejects.toThrow("aborted");
  await vi.waitUntil(() => signals[0]?.aborted, 10_000);
  expect(server.logged).toEqual([]);
});

test("the OpenAPI document describes every route from its zod schema", async () => {
  const server = await startScriptedServer();
  const document = (await server.send("/openapi.json")).body as { paths: object };
  expect(Object.keys(document.paths).sort()).toEqual([
    "/api/generate",
    "/api/show",
    "/api/tags",
    "/api/version",
    "/completion",
    "/completions",
    "/health",
    "/healthz",
    "/infill",
    "/props",
    "/readyz",
    "/tandem/v1/complete",
    "/tandem/v1/feedback",
    "/tandem/v1/status",
    "/v1/completions",
    "/v1/events",
    "/v1/fim/completions",
    "/v1/health",
    "/v1/models",
    "/v1beta/server_setting",
  ]);
  const requestBody = { content: { "application/json": { schema: { required: ["prefix"] } } } };
  expect(document).toMatchObject({
    info: { version: "1.2.3" },
    paths: { "/tandem/v1/complete": { post: { requestBody } } },
  });
});

test.each([
  [{ id: "c1", outcome: "rejected" }, 200, undefined],
  [{ id: "c2", outcome: "accepted" }, 404, "not-found"],
  [{ id: "c1", outcome: "liked" }, 400, "invalid-request"],
  [{ id: "c1", outcome: "shown", caller: { tenant: "other", user: "local" } }, 400, "invalid-request"],
])("the feedback %j gets %i", async (body, status, code) => {
  const server = await startScriptedServer();
  expect(await server.post("/tandem/v1/feedback", body)).toMatchObject({
    status,
    body: code ? { error: { code } } : {},
  });
  const caller = { tenant: "default", user: "local" };
  expect(server.reported).toEqual(status === 400 ? [] : [{ ...body, caller }]);
});

test("a busy port is named", async () => {
  const { port } = await startScriptedServer();
  await expect(startScriptedServer({}, { port })).rejects.toMatchObject({
    code: "port-unavailable",
    message: expect.stringContaining(`Port ${port} on 127.0.0.1 is already in use`),
  });
});
