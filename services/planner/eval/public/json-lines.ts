import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { TandemError } from "#proto/errors";
import { decodeText } from "#proto/text";

/** `place` is `FILE:LINE`, for messages. */
export type JsonLine = { place: string; value: unknown };

export function unreadable(place: string, problem: string, cause?: unknown): TandemError {
  return new TandemError("file-unreadable", `${place}: ${problem}`, { cause });
}

export function describeFault(fault: unknown): string {
  const { code, message } = fault as NodeJS.ErrnoException;
  if (code === "ENOENT") return "there is no such file or folder";
  return code?.startsWith("Z_") ? `the gzip data is damaged (${message})` : message;
}

async function readText(path: string): Promise<string | undefined> {
  try {
    const bytes = await readFile(path);
    return decodeText(bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes);
  } catch (cause) {
    throw unreadable(path, describeFault(cause), cause);
  }
}

/** Compressed or not, whatever the name says: browsers unpack downloads and keep the name. */
export async function readJsonLines(path: string): Promise<JsonLine[]> {
  const text = await readText(path);
  if (text === undefined) throw unreadable(path, "this is not text. Expected JSON Lines, plain or gzipped");
  if (text.startsWith("version https://git-lfs")) {
    throw unreadable(path, "this is a Git LFS pointer. Fetch the data with `git lfs pull`");
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const place = `${path}:${index + 1}`;
    try {
      return line.trim() === "" ? [] : [{ place, value: JSON.parse(line) }];
    } catch (cause) {
      throw unreadable(place, `expected one JSON object a line (${describeFault(cause)})`, cause);
    }
  });
}
