import { expect, test } from "vitest";
import { startScriptedServer } from "./testing/scripted-server.ts";

const body = JSON.stringify({ prefix: "a" });

test.each<[Record<string, string>, string]>([
  [{ host: "example.test" }, "forbidden-host"],
  [{ host: "localhost.example.test:8080" }, "forbidden-host"],
  [{ host: "127.0.0.1.example.test" }, "forbidden-host"],
  [{ host: "localhost:80@example.test" }, "forbidden-host"],
  [{ host: "example.test", "x-forwarded-host": "localhost" }, "forbidden-host"],
  [{ origin: "https://example.test" }, "forbidden-origin"],
  [{ origin: "null" }, "forbidden-origin"],
  [{ origin: "" }, "forbidden-origin"],
  [{ host: "localhost:8080", origin: "http://localhost:3000" }, "forbidden-origin"],
  [{ host: "localhost:8080", origin: "http://localhost.example.test:8080" }, "forbidden-origin"],
])("%j is refused everywhere but on the health routes", async (headers, code) => {
  const server = await startScriptedServer();
  const refusal = { status: 403, body: { error: { code } } };
  for (const route of ["/tandem/v1/complete", "/v1/completions", "/v1/events"]) {
    expect(await server.send(route, { headers, body })).toMatchObject(refusal);
  }
  for (const route of ["/tandem/v1/status", "/openapi.json", "/v1beta/server_setting", "/nowhere?/healthz"]) {
    expect(await server.send(route, { headers })).toMatchObject(refusal);
  }
  expect(await server.send("/tandem/v1/complete", { method: "OPTIONS", headers })).toMatchObject(refusal);
  for (const route of ["/healthz", "/readyz", "/v1/health"]) {
    expect((await server.send(route, { headers })).status).toBe(200);
  }
  expect(server.asked).toEqual([]);
});

test.each<Record<string, string>>([
  { host: "localhost" },
  { host: "LocalHost:9000" },
  { host: "[::1]:8080" },
  { host: "127.0.0.1:8080", origin: "http://localhost:8080" },
])("%j is served", async (headers) => {
  const server = await startScriptedServer();
  expect((await server.send("/tandem/v1/complete", { headers, body })).status).toBe(200);
});
