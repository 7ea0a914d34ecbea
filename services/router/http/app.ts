import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Caller } from "#proto/caller";

/** Fastify, with each route's types taken from its zod schemas. */
export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

declare module "fastify" {
  interface FastifyContextConfig {
    /** A health route reveals no code, so probes may reach it under any host name. */
    health?: boolean;
  }
  interface FastifyRequest {
    /** Set on every dialect's route, before the body is read. */
    caller: Caller;
  }
}
