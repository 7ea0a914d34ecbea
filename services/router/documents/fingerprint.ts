import { hash } from "node:crypto";

/** Stands for a request or its snippets in a document's state, which must not keep megabytes of body alive. */
export const fingerprint = (value: unknown): string => hash("sha256", JSON.stringify(value), "base64");
