import { pathToFileURL } from "node:url";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import Database from "libsql";
import { LRUCache } from "lru-cache";
import { busyTimeoutMs, type Reply, type Request, type Result, type ThreadOptions } from "./messages.ts";

const { path, readOnly } = workerData as ThreadOptions;
const port = parentPort as MessagePort;
const statements = new LRUCache<string, Database.Statement>({
  max: 200,
  maxSize: 1_000_000,
  sizeCalculation: (_, sql) => sql.length + 1,
});
let database: Database.Database | undefined;

/** SQLite does not wait for the lock that a change of journal needs, so two first starts would collide. */
function useWriteAheadLog(opened: Database.Database): void {
  const giveUpAtMs = Date.now() + busyTimeoutMs;
  for (;;) {
    try {
      opened.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!/BUSY/.test(`${(error as { code?: string }).code}`) || Date.now() > giveUpAtMs) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

function connect(): Database.Database {
  const opened = new Database(`${pathToFileURL(path).href}?mode=${readOnly ? "ro" : "rw"}`);
  try {
    opened.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}; PRAGMA cache_size = -32768`);
    if (readOnly) return opened;
    useWriteAheadLog(opened);
    // FULL, because a revoked key must stay revoked after a power cut.
    opened.exec(`PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
      PRAGMA journal_size_limit = ${64 * 2 ** 20}; PRAGMA wal_autocheckpoint = 4000`);
    return opened;
  } catch (error) {
    opened.close();
    throw error;
  }
}

/** The library binds every number as a float, and ends the process on a value that it does not know. */
function bind(value: unknown): unknown {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === "string" || typeof value === "bigint") return value;
  if (typeof value === "boolean") return BigInt(value);
  if (value === null || value === undefined) return null;
  if (value instanceof Uint8Array) return Buffer.from(value);
  throw new TypeError(`SQLite cannot store a value of the type ${value.constructor?.name}.`);
}

function execute(sql: string, parameters: readonly unknown[]): Result {
  database ??= connect();
  // A failed statement may have ended the transaction, and that failure is the one to report.
  if (sql === "rollback" && !database.inTransaction) return { changes: 0, lastRowId: 0 };
  const statement = statements.get(sql) ?? database.prepare(sql);
  // Kept only when it succeeds, and a pragma never: some act when they are prepared.
  statements.delete(sql);
  const values = parameters.map(bind);
  let result: Result;
  if (statement.reader) {
    const rows = statement.raw().all(values) as unknown[][];
    result = { rows, columns: statement.columns().map(({ name }) => name) };
  } else {
    const { changes, lastInsertRowid } = statement.run(values);
    result = { changes, lastRowId: Number(lastInsertRowid) };
  }
  if (!/^pragma/i.test(sql)) statements.set(sql, statement);
  return result;
}

function answer({ sql, parameters }: Exclude<Request, "close">): Reply {
  try {
    return { result: execute(sql, parameters) };
  } catch (error) {
    const { message, code } = error as { message: string; code?: string };
    return { fault: { message, code: code || (database ? "" : "SQLITE_CANTOPEN") } };
  }
}

port.on("message", (request: Request) => {
  if (request !== "close") return port.postMessage(answer(request));
  statements.clear();
  database?.close();
  port.close();
});
