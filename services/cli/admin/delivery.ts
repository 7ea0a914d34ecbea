import { type FileHandle, open, rm } from "node:fs/promises";
import { TandemError } from "#proto/errors";

const causes: Record<string, string> = {
  EEXIST: "it exists, and may hold keys",
  ENOENT: "there is no such folder",
  ENOTDIR: "there is no such folder",
  EACCES: "permission denied",
  ENOSPC: "the disk is full",
};

const causeOf = ({ code = "", message }: NodeJS.ErrnoException): string => causes[code] ?? message;

const writeTo = (stream: NodeJS.WritableStream, text: string): Promise<void> =>
  new Promise((resolve, reject) => void stream.write(text, (error) => (error ? reject(error) : resolve())));

async function claim(path: string): Promise<FileHandle> {
  return open(path, "wx", 0o600).catch((cause) => {
    throw new TandemError("file-unreadable", `Cannot write ${path}: ${causeOf(cause)}. No key was issued.`, {
      cause,
    });
  });
}

async function save(file: FileHandle, text: string): Promise<void> {
  try {
    await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/**
 * Writes the text of new keys to a file, or else to standard output. Keys are shown once, so the file is made before
 * they are issued, and text that cannot be written after all goes to the next stream.
 */
export async function deliver(path: string | undefined, issue: () => Promise<string>): Promise<void> {
  const file = path === undefined ? undefined : await claim(path);
  const text = await issue().catch(async (error) => {
    await file?.close();
    if (path !== undefined) await rm(path, { force: true });
    throw error;
  });
  try {
    await (file ? save(file, text) : writeTo(process.stdout, text));
  } catch (cause) {
    const toErrors = () => writeTo(process.stderr, text).then(() => "standard error");
    const place = await (file
      ? writeTo(process.stdout, text).then(() => "standard output", toErrors)
      : toErrors());
    const failure = `Cannot write ${path ?? "to standard output"}: ${causeOf(cause as Error)}`;
    throw new TandemError("disk-full", `${failure}. The keys were issued, and are on ${place}.`, { cause });
  }
}
