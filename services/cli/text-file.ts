import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { TandemError } from "#proto/errors";

const maxBytes = 256 * 1024 * 1024;

/** Source code is mostly ASCII, so UTF-16 with no byte-order mark has a zero in nearly every other byte. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, 1024);
  const zeroShare = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length / (sample.length / 2);
  const [even, odd] = [zeroShare(0), zeroShare(1)];
  if (odd > 0.5 && even < 0.1) return "utf-16le";
  return even > 0.5 && odd < 0.1 ? "utf-16be" : undefined;
}

function detectEncoding(bytes: Buffer): string {
  const start = bytes.toString("hex", 0, 3);
  if (start === "efbbbf") return "utf-8";
  if (start.startsWith("fffe")) return "utf-16le";
  if (start.startsWith("feff")) return "utf-16be";
  return unmarkedUtf16(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
}

const readFailures: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** Reads UTF-8 or UTF-16, and anything else as Latin-1. The byte-order mark is dropped; line ends are kept. */
export function readTextFile(path: string): string {
  try {
    if (statSync(path).size > maxBytes) throw new Error(`it is larger than ${maxBytes / 2 ** 20} MB`);
    const bytes = readFileSync(path);
    const text = new TextDecoder(detectEncoding(bytes)).decode(bytes);
    if (text.slice(0, 8_000).includes("\0")) throw new Error("it is not text in UTF-8, UTF-16 or Latin-1");
    return text;
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new TandemError("file-unreadable", `Cannot read ${path}: ${readFailures[code] ?? message}.`, {
      cause,
    });
  }
}
