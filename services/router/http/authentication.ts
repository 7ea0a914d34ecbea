import type { IncomingHttpHeaders } from "node:http";
import { localCaller } from "#proto/caller";
import type { Access } from "../access/access.ts";
import { refusals } from "../access/refusals.ts";
import type { App } from "./app.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** The admin key is let in too. */
    anyKey?: boolean;
  }
  interface FastifyRequest {
    /** The request came with the admin key, and has no `caller`. */
    isOperator: boolean;
  }
}

/** `X-Api-Key` is for a proxy or a client that has another use for `Authorization`. */
function readKey({ authorization = "", "x-api-key": apiKey }: IncomingHttpHeaders): string | undefined {
  return /^bearer +(.+)/i.exec(authorization)?.[1] ?? (typeof apiKey === "string" ? apiKey : undefined);
}

/** Says who calls each route of this scope, before the body is read. */
export function authenticate(app: App, access: Access | undefined): void {
  app.decorateRequest("isOperator", false);
  app.addHook("onRequest", async (request) => {
    if (!access?.keysOn) {
      request.caller = localCaller;
      return;
    }
    const key = readKey(request.headers);
    if (!key) throw refusals.noKey();
    const identity = await access.identify(key);
    if (identity !== "operator") request.caller = identity;
    else if (request.routeOptions.config.anyKey) request.isOperator = true;
    else throw refusals.adminKey();
  });
}
