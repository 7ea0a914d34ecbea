import { z } from "zod";
import { IssuedKey, IssuedKeys, KeyPage, NewKey, Rotation } from "#proto/admin/keys";
import { PageQuery } from "#proto/admin/paging";
import type { Control } from "../control.ts";
import { csvContentType } from "../csv/write.ts";
import type { Keys } from "../keys/keys.ts";
import { readRoster } from "../keys/roster/roster.ts";
import { toKeySheet } from "../keys/sheet.ts";
import type { Tenants } from "../tenants/tenants.ts";
import { type ControlApp, refusals } from "./app.ts";
import { TenantParams, tenantPath } from "./tenants.ts";

type Services = { tenants: Tenants; keys: Keys };

const keysPath = `${tenantPath}/keys`;
const KeyParams = TenantParams.extend({ id: z.string() });
const tags = ["Keys"];

/** A file of keys has no place for the notes, so the first of them go in a header that proxies will pass. */
function toNotesHeader(notes: string[]): string {
  const header = new URLSearchParams();
  for (const note of notes) if (header.toString().length < 1500) header.append("note", note.slice(0, 150));
  return header.toString();
}

export function addKeyRoutes(app: ControlApp, { tenants, keys }: Services): void {
  app.get(
    keysPath,
    {
      schema: {
        tags,
        summary: "List a tenant's keys, the latest first",
        description: "A search matches part of a user, or a whole id or hint.",
        params: TenantParams,
        querystring: PageQuery,
        response: { 200: KeyPage, ...refusals },
      },
    },
    async ({ admin, params, query }) => keys.list(await tenants.open(admin, params.tenant), query),
  );

  app.post(
    keysPath,
    {
      schema: {
        tags,
        summary: "Issue a key",
        params: TenantParams,
        body: NewKey,
        response: { 201: IssuedKey, ...refusals },
      },
    },
    async ({ admin, params, body }, reply) =>
      reply.status(201).send(await keys.issue(await tenants.open(admin, params.tenant), body)),
  );

  app.post(
    `${keysPath}/:id/rotate`,
    {
      schema: {
        tags,
        summary: "Replace a key, and let the old one work for a while",
        params: KeyParams,
        body: Rotation,
        response: { 200: IssuedKey, ...refusals },
      },
    },
    async ({ admin, params, body }) => keys.rotate(await tenants.open(admin, params.tenant), params.id, body),
  );

  app.delete(
    `${keysPath}/:id`,
    {
      schema: {
        tags,
        summary: "Revoke a key",
        params: KeyParams,
        response: { 200: z.object({}), ...refusals },
      },
    },
    async ({ admin, params }) => {
      await keys.revoke(await tenants.open(admin, params.tenant), params.id);
      return {};
    },
  );
}

/** For a scope of its own. It takes any content type, because browsers and curl each call a CSV file something else. */
export function addKeyImportRoute(
  app: ControlApp,
  { tenants, keys, repositories }: Services & Pick<Control, "repositories">,
): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, async (_request: unknown, bytes: Buffer) => bytes);
  app.post(
    `${keysPath}/import`,
    {
      schema: {
        tags,
        summary: "Issue a key for each row of a CSV file, or for none",
        consumes: ["text/csv"],
        params: TenantParams,
        querystring: z.object({ format: z.enum(["json", "csv"]).optional() }),
        body: z.unknown().describe("A column of users, and optionally repositories, expires and admin."),
        response: { 200: z.union([IssuedKeys, z.string().describe("With format=csv.")]), ...refusals },
      },
    },
    async ({ admin, params, query, body }, reply) => {
      const tenant = await tenants.open(admin, params.tenant);
      const bytes = body instanceof Uint8Array ? body : new Uint8Array();
      const existing = new Set((await repositories.list(tenant)).map(({ name }) => name));
      const { wanted, notes } = readRoster(bytes, Date.now(), existing);
      const issued = await keys.issueAll(tenant, wanted);
      if (query.format !== "csv") return { keys: issued, notes };
      reply
        .type(csvContentType)
        .header("x-tandem-notes", toNotesHeader(notes))
        .header("content-disposition", `attachment; filename="${tenant.name}-keys.csv"`);
      return toKeySheet(issued);
    },
  );
}
