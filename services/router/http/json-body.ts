import { errorCodes, type FastifyRequest } from "fastify";
import { TandemError } from "#proto/errors";
import type { App } from "./app.ts";

/** Validation costs time and memory for each value, and one body could hold millions of tiny ones. */
const maxValues = 50_000;

function hasTooManyValues(body: unknown): boolean {
  const values = [body];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
    if (values.length + children.length > maxValues) return true;
    for (const child of children) values.push(child);
  }
  return false;
}

// Drops a byte-order mark and replaces invalid bytes, so a file in a legacy encoding is still completed.
const utf8 = new TextDecoder();

function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  let body: unknown;
  try {
    body = JSON.parse(utf8.decode(bytes));
  } catch (cause) {
    throw new TandemError("invalid-request", `The body is not valid JSON: ${(cause as Error).message}`, {
      cause,
    });
  }
  if (hasTooManyValues(body)) {
    throw new TandemError("body-too-large", `The body holds more than ${maxValues} JSON values.`);
  }
  return body;
}

/** Plain text and forms are refused too, because a web page can post those without the browser asking first. */
export function acceptOnlyJson(app: App): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    "application/json",
    { parseAs: "buffer" },
    async (_request: unknown, bytes: Buffer) => parseJson(bytes),
  );
}

/**
 * Ollama's and llama.cpp's manuals post JSON with `curl -d`, which calls it a form, and some scripts name no type.
 * A web page that did so would still be given away by its `Origin`, or lack a key.
 */
export function acceptMislabelledJson(app: App): void {
  app.addContentTypeParser("*", { parseAs: "buffer" }, async ({ headers }: FastifyRequest, bytes: Buffer) => {
    if (/^(?:application\/x-www-form-urlencoded|$)/i.test(headers["content-type"] ?? ""))
      return parseJson(bytes);
    throw new errorCodes.FST_ERR_CTP_INVALID_MEDIA_TYPE();
  });
}
