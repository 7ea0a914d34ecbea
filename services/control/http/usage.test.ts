import Fastify, { type LightMyRequestResponse } from "fastify";
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../e2e/testing/folders.ts";
import type { Admin } from "../admin.ts";
import { migrate } from "../store/store.ts";
import { connect } from "../store/testing/engines.ts";
import { createTenants } from "../tenants/tenants.ts";
import { createLedger } from "../usage/ledger.ts";
import { addTenant, completion, never } from "../usage/testing/events.ts";
import { adminPath } from "./app.ts";
import { addUsageRoutes } from "./usage.ts";

/** A refusal's body is its code. */
async function serveTo(admin: Admin): Promise<(path: string) => Promise<LightMyRequestResponse>> {
  const store = await connect({ dataDir: scratchFolder() });
  await migrate(store);
  await addTenant(store, "id-1", "acme");
  const ledger = createLedger(store, { retentionDays: 90 });
  const own = Array.from({ length: 1_001 }, () => completion({ tenant: "id-1" }));
  await ledger.record({ events: [...own, completion({ user: "of-another-tenant" })] }, never);
  const nothing = async (): Promise<void> => {};
  const repositories = { removeTenant: nothing };
  const tenants = createTenants({ store, repositories, announce: nothing, say: nothing, now: Date.now });
  const app = Fastify().setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler);
  app.setErrorHandler((error: { code: string }, _, reply) => reply.status(400).send(error.code));
  app.addHook("onRequest", async (request) => {
    request.admin = admin;
  });
  addUsageRoutes(app.withTypeProvider<ZodTypeProvider>(), { ledger, tenants });
  return (path) => app.inject(adminPath + path);
}

test("a tenant's admin reads that tenant's usage and no other's", async () => {
  const get = await serveTo({ role: "tenant", name: "admin", tenants: ["id-1"] });
  expect((await get("/tenants/acme/usage?by=user")).json()).toMatchObject({
    requests: 1_001,
    rows: [{ user: "user-a" }],
  });
  for (const path of ["/usage", "/usage?format=csv", "/usage/events", "/usage/events?format=csv"]) {
    expect((await get(path)).body).toBe("forbidden");
    expect((await get(`/tenants/default${path}`)).body).toBe("not-found");
    expect((await get(`/tenants/acme${path}`)).body).not.toContain("of-another-tenant");
  }
});

test("the operator downloads every event as one file, and a heading when there are none", async () => {
  const get = await serveTo({ role: "operator", name: "admin" });
  const { headers, body } = await get("/usage/events?format=csv");
  expect(headers).toMatchObject({
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": 'attachment; filename="all-events.csv"',
  });
  expect(new Set(body.trimEnd().split("\r\n")).size).toBe(1 + 1_002);
  expect((await get("/usage?format=csv&by=day&to=2020-01-01")).body).toMatch(/^\uFEFFday,requests,[^\n]+\n$/);
  expect((await get("/usage?format=csv&from=2020-01-02&to=2020-01-01")).body).toBe("invalid-request");
});
