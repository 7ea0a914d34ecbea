import type { AddressInfo } from "node:net";
import Fastify, { type FastifyServerOptions } from "fastify";
import { validatorCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { limits } from "#proto/limits";
import type { Router } from "#proto/router";
import { addTabbyDialect } from "../dialects/tabby.ts";
import { addTandemDialect } from "../dialects/tandem.ts";
import { describeListenFailure, httpUrl, requireLoopback } from "./address.ts";
import { answerBrokenConnection, answerFaults, answerWith } from "./faults.ts";
import { addHealthRoutes } from "./health.ts";
import { acceptOnlyJson } from "./json-body.ts";
import { refuseForeignCallers } from "./local-only.ts";
import { addOpenApi } from "./openapi.ts";

export type HttpOptions = {
  router: Router;
  host: string;
  port: number;
  version: string;
  log: (message: string) => void;
  /** How long a client may take to send its request. The answer's own deadline is the router's. */
  uploadTimeoutMs?: number;
};

export type HttpServer = { url: string; close(): Promise<void> };

// Given as factories, because Fastify otherwise loads Ajv and its serializer, which would never be used.
// Replies are checked by the compiler, so their schemas serve only the OpenAPI document.
const zodCompilers = {
  compilersFactory: { buildValidator: () => validatorCompiler, buildSerializer: () => () => JSON.stringify },
} as unknown as NonNullable<FastifyServerOptions["schemaController"]>;

export async function startHttpServer(options: HttpOptions): Promise<HttpServer> {
  const { router, host, port, uploadTimeoutMs = 10_000 } = options;
  requireLoopback(host);
  const app = Fastify({
    bodyLimit: limits.bodyBytes,
    requestTimeout: uploadTimeoutMs,
    http: { headersTimeout: uploadTimeoutMs, connectionsCheckingInterval: Math.ceil(uploadTimeoutMs / 10) },
    // Closing a connection cancels its completion, so a shutdown never waits for the model.
    forceCloseConnections: true,
    routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true },
    schemaController: zodCompilers,
    clientErrorHandler: answerBrokenConnection,
    frameworkErrors: (error, _request, reply) => answerWith(reply, "invalid-request", error.message),
  }).withTypeProvider<ZodTypeProvider>();

  acceptOnlyJson(app);
  answerFaults(app, options.log);
  refuseForeignCallers(app);
  await addOpenApi(app, options.version);
  addHealthRoutes(app, router);
  addTandemDialect(app, router);
  addTabbyDialect(app, router, options.version);

  try {
    await app.listen({ host, port });
  } catch (cause) {
    await app.close();
    throw describeListenFailure(cause, host, port);
  }
  return { url: httpUrl(host, (app.server.address() as AddressInfo).port), close: () => app.close() };
}
