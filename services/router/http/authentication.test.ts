import Fastify from "fastify";
import { expect, test, vi } from "vitest";
import { localCaller } from "#proto/caller";
import { openAccess, scriptedDirectory } from "../testing/directory.ts";
import { authenticate } from "./authentication.ts";

const dev = { tenant: "a", user: "dev" };
const refused = (message) => ({ code: "unauthorized", message: expect.stringContaining(message) });

test.each([
  ["admin-key", "/own", { authorization: "Bearer k1" }, { caller: dev }],
  ["admin-key", "/own", { authorization: "bearer  k1" }, { caller: dev }],
  ["admin-key", "/own", { "x-api-key": "k1", authorization: "Basic cHJveHk=" }, { caller: dev }],
  ["admin-key", "/any", { authorization: "Bearer k1" }, { caller: dev }],
  ["admin-key", "/any", { authorization: "Bearer admin-key" }, { isOperator: true }],
  ["admin-key", "/own", { authorization: "Bearer admin-key" }, refused("belongs to no tenant")],
  ["admin-key", "/own", { authorization: "Bearer k2" }, refused("not valid")],
  ["admin-key", "/own", { authorization: "Bearer old" }, refused("expired at 1970-01-01T00:00:01")],
  ["admin-key", "/own", { authorization: "k1" }, refused("needs a key")],
  ["admin-key", "/health", {}, refused("needs a key")],
  [undefined, "/health", {}, { caller: localCaller }],
  [undefined, "/own", { authorization: "Bearer k1" }, { caller: localCaller }],
])("with the admin key %s, %s and %j give %j", async (adminKey, url, headers, expected) => {
  const directory = scriptedDirectory();
  directory.putTenant("a");
  directory.putKey("k1", dev);
  directory.putKey("old", { ...dev, expiresAtMs: 1000 });
  const { access } = await openAccess(directory, { adminKey });
  vi.useRealTimers();
  const app = Fastify();
  app.setErrorHandler(({ code, message }) => ({ code, message }));
  authenticate(app, access);
  const configs = { "/own": {}, "/any": { anyKey: true }, "/health": { health: true } };
  for (const [path, config] of Object.entries(configs))
    app.get(path, { config }, async ({ caller, isOperator }) => ({
      caller,
      isOperator: isOperator || undefined,
    }));
  expect((await app.inject({ url, headers })).json()).toEqual(expected);
});
