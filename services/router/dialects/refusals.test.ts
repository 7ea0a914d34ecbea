import { describe, expect, test, vi } from "vitest";
import { LimitError, TandemError } from "#proto/errors";
import type { Access } from "../access/access.ts";
import { startScriptedServer, suggestion } from "../http/testing/scripted-server.ts";

const caller = { tenant: "t1", user: "dev" };
const access = {
  keysOn: true,
  async identify(key) {
    if (key === "admin") return "operator";
    if (key === "good") return caller;
    throw new TandemError("unauthorized", "No.");
  },
} as Access;

const withKey = (key: string, body?: object) => ({
  headers: { authorization: `Bearer ${key}`, host: "tandem.example.com" },
  ...(body && { body: JSON.stringify(body) }),
});

type Form = (code: string, type: string, status: number) => object;
const message = "No.";
const openAi: Form = (code, type) => ({ error: { message, code, type, param: null } });
const llama: Form = (_, type, code) => ({ error: { code, message, type } });
const streamed = { prompt: "a", stream: true };

describe.each<[string, object, Form]>([
  ["/tandem/v1/complete", { prefix: "a" }, (code) => ({ error: { code, message } })],
  ["/v1/completions", { segments: { prefix: "a" } }, openAi],
  ["/v1/completions", streamed, openAi],
  ["/v1/fim/completions", streamed, (code, type) => ({ object: "error", message, type, code, param: null })],
  ["/completion", streamed, llama],
  ["/api/generate", streamed, () => ({ error: message })],
])("%s with %j", (route, body, form) => {
  test("refuses a bad key, and then a limit, in its own form", async () => {
    const complete = vi.fn(() => Promise.reject(new LimitError(message, 2.5)));
    const server = await startScriptedServer({ complete }, { access });
    const bad = await server.send(route, withKey("bad", body));
    expect([bad.status, bad.headers["www-authenticate"], bad.body]).toEqual([
      401,
      "Bearer",
      form("unauthorized", "authentication_error", 401),
    ]);
    const limited = await server.send(route, withKey("good", body));
    expect([limited.status, limited.headers["retry-after"], limited.body]).toEqual([
      429,
      "3",
      form("rate-limited", "rate_limit_error", 429),
    ]);
    expect(complete.mock.calls).toMatchObject([[{ caller }, {}]]);
  });
});

test.each([
  ["a limit", () => Promise.reject(new LimitError(message, 7)), "7"],
  ["a model still loading", () => Promise.reject(new TandemError("not-ready", message)), "1"],
  ["a full queue", async () => ({ ...suggestion, text: "", reason: "busy" }), "1"],
])("/infill answers %s with an empty 200, and a bad key with 401", async (_, complete, seconds) => {
  const server = await startScriptedServer({ complete }, { access });
  expect(await server.send("/infill", withKey("good", { input_prefix: "a" }))).toMatchObject({
    status: 200,
    headers: { "retry-after": seconds },
    body: { content: "", generation_settings: { n_ctx: 8192 } },
  });
  const bad = await server.send("/infill", withKey("bad", { input_prefix: "a" }));
  expect(bad).toMatchObject({ status: 401, body: llama("", "authentication_error", 401) });
});

test.each([
  ["/healthz", 200],
  ["/readyz", 200],
  ["/health", 200],
  ["/v1/health", 401],
  ["/v1/models", 401],
  ["/props", 401],
  ["/api/tags", 401],
  ["/tandem/v1/status", 401],
])("with no key, %s gets %i, and with one 200", async (route, status) => {
  const server = await startScriptedServer({}, { access });
  expect((await server.send(route)).status).toBe(status);
  expect((await server.send(route, withKey("good"))).status).toBe(200);
  expect(server.asked).toEqual([]);
});

test("the status is the caller's, or everyone's for the admin key", async () => {
  const status = vi.fn(
    async () => ({ tiers: { small: { state: "ready" }, large: { state: "off" } } }) as const,
  );
  const server = await startScriptedServer({ status }, { access });
  for (const key of ["good", "admin"]) await server.send("/tandem/v1/status", withKey(key));
  expect(status.mock.calls).toEqual([[{ caller }], [{ caller: undefined }]]);
});
