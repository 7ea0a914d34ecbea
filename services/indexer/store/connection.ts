import { pathToFileURL } from "node:url";
import Database from "libsql";

export type Connection = {
  /** The rows of `SELECT columns rest`, as objects without their nulls. */
  select<Row>(columns: string[], rest: string, ...parameters: (string | number)[]): Row[];
  /** The JSON that a query gives as its only value. */
  value<Value>(sql: string, ...parameters: (string | number)[]): Value;
  close(): void;
};

/** For a file that never changes, which needs no locks and can still be read after it is deleted. */
export function openImmutable(path: string): Connection {
  // A connection really ends only when its statements are collected. A file that is detached closes at once.
  const database = new Database(":memory:");
  const uri = `${pathToFileURL(path).href}?mode=ro&immutable=1`;
  database.exec(`ATTACH '${uri.replaceAll("'", "''")}' AS segment`);
  const statements = new Map<string, Database.Statement>();

  // The library's row cursors hold native memory until they are collected, so rows come as one JSON value.
  function value<Value>(sql: string, ...parameters: (string | number)[]): Value {
    const statement = statements.get(sql) ?? database.prepare(sql).raw();
    statements.set(sql, statement);
    return JSON.parse((statement.get(parameters) as [string])[0]);
  }

  function select<Row>(columns: string[], rest: string, ...parameters: (string | number)[]): Row[] {
    const names = columns.map((column) => column.slice(column.indexOf(".") + 1));
    const sql = `SELECT json_group_array(json_array(${names})) FROM (SELECT ${columns} ${rest})`;
    return value<unknown[][]>(sql, ...parameters).map((cells) => {
      const row: Record<string, unknown> = {};
      for (const [index, name] of names.entries()) if (cells[index] !== null) row[name] = cells[index];
      return row as Row;
    });
  }

  function close(): void {
    if (!database.open) return;
    statements.clear();
    try {
      database.exec("DETACH segment");
    } catch {
      // A statement that failed still holds the file, until it is collected.
    }
    database.close();
  }
  return { select, value, close };
}
