import { createHash } from "node:crypto";

/** Stands for a request or its snippets in a document's state, which must not keep megabytes of body alive. */
export const fingerprint = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64");
