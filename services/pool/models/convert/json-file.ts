import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { TandemError } from "#proto/errors";
import { refuseLfsPointer } from "../lfs-pointer.ts";

/** Undefined when there is no such file. Editors on Windows add byte-order marks, and PowerShell writes UTF-16. */
export async function readTextFile(path: string): Promise<string | undefined> {
  let bytes: Buffer;
  try {
    bytes = await readFile(path);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new TandemError("file-unreadable", `Cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
  const mark = bytes.toString("hex", 0, 2);
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
}

export async function readJsonFile<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = await readTextFile(path);
  return text === undefined ? undefined : parseJson(path, text, schema);
}

export function parseJson<T>(path: string, text: string, schema: z.ZodType<T>): T {
  refuseLfsPointer(path, text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    // The parser quotes the file, line breaks included.
    const why = (cause as Error).message.replace(/\s+/g, " ");
    throw new TandemError("model-damaged", `${path} is not valid JSON: ${why}`, {
      cause,
    });
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0];
  const field = issue?.path.join(".") || "the top level";
  throw new TandemError("model-damaged", `${path} has a wrong value at ${field}: ${issue?.message}`);
}
