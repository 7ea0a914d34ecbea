import { statfs } from "node:fs/promises";
import { TandemError } from "#proto/errors";
import { formatBytes } from "../progress.ts";

export async function requireSpace(directory: string, bytes: number, purpose: string): Promise<void> {
  // Some network file systems report no size at all; a failed write still tells.
  const disk = await statfs(directory).catch(() => undefined);
  if (!disk?.blocks || disk.bavail * disk.bsize >= bytes) return;
  throw new TandemError(
    "disk-full",
    `Not enough disk space in ${directory}: ${purpose} needs ${formatBytes(bytes)}, and ${formatBytes(disk.bavail * disk.bsize)} are free.`,
  );
}

/** Turns a file system's failure under `directory` into a message for the user, and passes anything else through. */
export function explainDiskFault(cause: unknown, directory: string): unknown {
  const { code = "", syscall, message } = (cause ?? {}) as NodeJS.ErrnoException;
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) {
    const text = `The disk is full: there is no space left to write in ${directory} (${code}). Free some and try again.`;
    return new TandemError("disk-full", text, { cause });
  }
  return syscall
    ? new TandemError("file-unreadable", `Cannot use ${directory}: ${message}`, { cause })
    : cause;
}
