import { TandemError } from "#proto/errors";

/** What to tell the user. Only a fault in Tandem itself keeps its stack, for the bug report. */
export function describeFailure(error: unknown): string {
  if (error instanceof TandemError) return error.message;
  if (!(error instanceof Error)) return String(error);
  const { code, syscall, path } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT")
    return `The disk is full${path ? `, so ${path} cannot be written` : ""}.`;
  return syscall ? error.message : (error.stack ?? error.message);
}
