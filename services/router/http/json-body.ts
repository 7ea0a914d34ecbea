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
