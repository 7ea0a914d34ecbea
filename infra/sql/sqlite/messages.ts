export type ThreadOptions = { path: string; readOnly: boolean };

export type Request = { sql: string; parameters: readonly unknown[] } | "close";

/** Rows travel as arrays, which are copied between threads far quicker than objects. */
export type Result = { columns: string[]; rows: unknown[][] } | { changes: number; lastRowId: number };

/** `code` is SQLite's name for the fault, such as SQLITE_BUSY. */
export type Fault = { message: string; code: string };

export type Reply = { result: Result } | { fault: Fault };

/** How long a write waits for another process's transaction. */
export const busyTimeoutMs = 15_000;
