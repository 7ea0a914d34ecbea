import { randomBytes } from "node:crypto";
import type { FastifyInstance } from "fastify";
import { TandemError } from "#proto/errors";
import { type Asset, readAssets } from "./assets.ts";
import { policyOfPage, renderPage } from "./page.ts";

const protectiveHeaders = {
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
  "referrer-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": "camera=(), microphone=(), geolocation=()",
};

const hidden = { schema: { hide: true } };

/** The console's page and files. They hold no data, so they need no key. */
export function mountConsole(): (app: FastifyInstance) => Promise<void> {
  // Read on the first visit, so that a server whose console nobody opens pays nothing for it.
  let assets: Map<string, Asset> | undefined;

  return async (app) => {
    app.addHook("onRequest", async (_request, reply) => void reply.headers(protectiveHeaders));

    app.get("/", hidden, (_request, reply) => reply.redirect("console/"));

    app.get("/console/", hidden, (request, reply) => {
      // The router takes /console for /console/, but the page's relative URLs need the slash.
      const [path = "", query] = request.url.split("?");
      if (!path.endsWith("/")) return reply.redirect(query ? `console/?${query}` : "console/");
      const nonce = randomBytes(16).toString("base64");
      return reply
        .headers({ "content-security-policy": policyOfPage(nonce), "cache-control": "no-store" })
        .type("text/html; charset=utf-8")
        .send(renderPage(nonce));
    });

    app.get<{ Params: { name: string } }>("/console/:name", hidden, async (request, reply) => {
      assets ??= await readAssets();
      const asset = assets.get(request.params.name);
      if (!asset) throw new TandemError("not-found", "The console has no such file.");
      reply.headers({ etag: asset.etag, "cache-control": "no-cache", vary: "accept-encoding" });
      if (request.headers["if-none-match"] === asset.etag) return reply.status(304).send();
      reply.type(asset.type);
      if (!/\bgzip\b(?!;\s*q=0(?![.\d]*[1-9]))/.test(request.headers["accept-encoding"] ?? "")) {
        return asset.bytes;
      }
      return reply.header("content-encoding", "gzip").send(asset.gzipped);
    });
  };
}
