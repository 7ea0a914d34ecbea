import type { FastifyReply } from "fastify";

/** Watches the response, because the request's own `close` fires as soon as its body has been read. */
export function abortOnDisconnect({ raw }: FastifyReply): AbortSignal {
  if (raw.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  raw.once("close", () => {
    if (!raw.writableEnded) controller.abort();
  });
  return controller.signal;
}
