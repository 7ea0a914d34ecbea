import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";

/** Whether lower-case `text` holds what was searched for, in which `%` and `_` are only themselves. */
export function contains(text: Expression<unknown>, search: string): RawBuilder<SqlBool> {
  return sql<SqlBool>`${text} like ${`%${search.toLowerCase().replace(/[!%_]/g, "!$&")}%`} escape '!'`;
}

/** Takes the rows of a query for `limit + 1`: the extra one shows that a page follows. */
export function cutPage<Row>(
  found: Row[],
  limit: number,
  placeOf: (row: Row) => string,
): { rows: Row[]; next: string | undefined } {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { rows: found.slice(0, limit), next: last === undefined ? undefined : placeOf(last) };
}
