import { expect, test } from "vitest";
import type { Mount } from "./shell.ts";
import { startScriptedServer } from "./testing/scripted-server.ts";

const things: Mount = async (app) => {
  app.addHook("onRequest", async (_request, reply) => void reply.header("x-mount", "things"));
  app.route({
    method: ["PUT", "PATCH", "DELETE"],
    url: "/things/:name",
    handler: async ({ params }) => params,
  });
};

test("a mount's routes take parameters, and its hooks stay its own", async () => {
  const server = await startScriptedServer({}, { mounts: [things] });
  const name = "n".repeat(200);
  expect(await server.send(`/things/${name}`, { method: "DELETE" })).toMatchObject({
    headers: { "x-mount": "things" },
    body: { name },
  });
  expect((await server.send("/healthz")).headers["x-mount"]).toBeUndefined();
});

test("a wrong method on a mounted route is told the right ones", async () => {
  const server = await startScriptedServer({}, { mounts: [things] });
  expect(await server.send("/things/a?b=c")).toMatchObject({
    status: 405,
    headers: { allow: "PUT, PATCH, DELETE" },
  });
  expect((await server.send("/things/a/b", { method: "PUT" })).status).toBe(404);
});
