import { isDeepStrictEqual } from "node:util";
import { CompiledQuery } from "kysely";
import { TandemError } from "#proto/errors";
import { listColumns, type Session } from "../catalog.ts";
import { damaged, type Visitor } from "./reading.ts";

/** Under SQLite's limit, which is the lower. */
const mostParameters = 30_000;

export const sameNames = (a: string[], b: string[]): boolean => isDeepStrictEqual(a.toSorted(), b.toSorted());

/** Fills empty tables. A name from the file reaches a query only once the database is known to have it. */
export function createLoader(session: Session, tables: string[], path: string): Visitor {
  let target = { table: "", columns: [] as string[] };
  const statements = new Map<number, string>();

  function statementFor(rowCount: number): string {
    const { table, columns } = target;
    let place = 0;
    const mark = (): string => (session.engine === "postgres" ? `$${++place}` : "?");
    const statement =
      statements.get(rowCount) ??
      `insert into "${table}" (${columns.map((column) => `"${column}"`)})
        values ${Array.from({ length: rowCount }, () => `(${columns.map(mark)})`)}`;
    statements.set(rowCount, statement);
    return statement;
  }

  return {
    async table(table, columns) {
      if (!tables.includes(table) || !sameNames(columns, await listColumns(session, table)))
        throw damaged(path, `its table ${table} is not as Tandem makes it`);
      target = { table, columns };
      statements.clear();
    },
    async rows(rows) {
      const step = Math.floor(mostParameters / target.columns.length);
      for (let start = 0; start < rows.length; start += step) {
        const some = rows.slice(start, start + step);
        try {
          await session.db.executeQuery(CompiledQuery.raw(statementFor(some.length), some.flat()));
        } catch (cause) {
          if (cause instanceof TandemError) throw cause;
          throw damaged(path, `the table ${target.table} refuses a row (${(cause as Error).message})`, cause);
        }
      }
    },
  };
}
