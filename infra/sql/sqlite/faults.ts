import { TandemError } from "#proto/errors";
import type { Fault } from "./messages.ts";

/** A fault in the query itself, such as a broken constraint, keeps SQLite's words and code. */
export function explainFault({ message, code }: Fault, path: string): Error {
  const cause = Object.assign(new Error(message), { code });
  const unavailable = (text: string): Error => new TandemError("store-unavailable", text, { cause });
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code))
    return unavailable(`Another process is keeping the database ${path} locked.`);
  if (/^SQLITE_(NOTADB|CORRUPT)/.test(code))
    return unavailable(
      `${path} is damaged, or is not a database (${message}). Move it away, then start anew or run tandem restore.`,
    );
  if (/^SQLITE_(CANTOPEN|READONLY|PERM|IOERR)/.test(code))
    return unavailable(
      `The database ${path} cannot be used (${message}). Check its permissions and its disk.`,
    );
  if (code === "SQLITE_FULL")
    return new TandemError("disk-full", `The disk is full, so ${path} cannot be written.`, { cause });
  return cause;
}
