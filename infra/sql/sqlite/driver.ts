import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import type { Result } from "./messages.ts";
import type { Lease, ThreadPool } from "./thread-pool.ts";

export type Threads = { writer: ThreadPool; readers: ThreadPool };

function toQueryResult<Row>(result: Result): QueryResult<Row> {
  if ("changes" in result)
    return { rows: [], numAffectedRows: BigInt(result.changes), insertId: BigInt(result.lastRowId) };
  const rows = result.rows.map((cells) => {
    const row: Record<string, unknown> = {};
    for (let index = 0; index < cells.length; index++) row[result.columns[index] as string] = cells[index];
    return row as Row;
  });
  return { rows };
}

/** Holds a thread only during a transaction. Any other query goes to a reader if it can, or to the one writer. */
class Session implements DatabaseConnection {
  readonly #threads: Threads;
  #transaction: Lease | undefined;

  constructor(threads: Threads) {
    this.#threads = threads;
  }

  async executeQuery<Row>({ sql, parameters, query }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#transaction) return toQueryResult(await this.#transaction.thread.execute(sql, parameters));
    const reads = query.kind === "SelectQueryNode" || /^\s*(select|explain)\b/i.test(sql);
    const pool = reads ? this.#threads.readers : this.#threads.writer;
    return toQueryResult(await pool.use((thread) => thread.execute(sql, parameters)));
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  /** A writer takes its lock at once: one that first reads cannot wait for the lock later, only fail. */
  async begin(readOnly: boolean): Promise<void> {
    this.#transaction = await (readOnly ? this.#threads.readers : this.#threads.writer).lease();
    await this.#transaction.thread.execute(readOnly ? "begin" : "begin immediate");
  }

  async end(statement: "commit" | "rollback"): Promise<void> {
    await this.#transaction?.thread.execute(statement);
    this.release();
  }

  release(): void {
    this.#transaction?.release();
    this.#transaction = undefined;
  }
}

export function createDriver(threads: Threads): Driver {
  return {
    init: async () => {},
    acquireConnection: async () => new Session(threads),
    beginTransaction: (session: Session, { accessMode }) => session.begin(accessMode === "read only"),
    commitTransaction: (session: Session) => session.end("commit"),
    rollbackTransaction: (session: Session) => session.end("rollback"),
    releaseConnection: async (session: Session) => session.release(),
    async destroy() {
      // The last connection folds the log into the file, which only the writer can do.
      await threads.readers.close();
      await threads.writer.close();
    },
  };
}
