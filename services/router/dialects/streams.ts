import type { FastifyReply } from "fastify";

// A suggestion is final only after clean-up and the cascade, so a stream is written whole, once it is known.
// No error can then follow its start, and Continue, which stops reading soon after, misses none of it.

function sendWhole(reply: FastifyReply, type: string, body: string): FastifyReply {
  return reply.type(type).header("cache-control", "no-cache").send(body);
}

/** Server-sent events. A string goes as it is, for `[DONE]`. There are no comments: one would stall Continue. */
export function sendEvents(reply: FastifyReply, events: (object | string)[]): FastifyReply {
  const lines = events.map(
    (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
  );
  return sendWhole(reply, "text/event-stream", lines.join(""));
}

export function sendJsonLines(reply: FastifyReply, values: object[]): FastifyReply {
  return sendWhole(
    reply,
    "application/x-ndjson",
    values.map((value) => `${JSON.stringify(value)}\n`).join(""),
  );
}
