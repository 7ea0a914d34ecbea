import { type Kysely, sql } from "kysely";
import type { Tables } from "../store/tables.ts";
import { bitOf, monthOf } from "./periods.ts";
import { columnsOf, rowsAt, type Selection } from "./selection.ts";

type Row = Record<string, unknown>;
const bits = Array.from({ length: 31 }, (_, bit) => bit);

/**
 * Counts of different users do not add up, so they come from `usage_presence`.
 * The result gives the count for a row of sums that has the selection's columns.
 */
export async function countActiveUsers(
  db: Kysely<Tables>,
  selection: Selection,
): Promise<(row: Row) => number> {
  const { tenant, span, byDay, facets } = selection;
  const columns = columnsOf(selection);
  const present = rowsAt([...facets, "tenant", "user"], [...span.masks.keys()], tenant);
  const keyOf = (row: Row, month = ""): string =>
    JSON.stringify([month, ...columns.map((column) => row[column])]);

  if (byDay) {
    const group = sql.raw(["period", ...columns].join());
    const counts = sql.raw(bits.map((bit) => `sum((days >> ${bit}) & 1) as on_${bit}`).join());
    const query = sql<Row>`select ${group}, ${counts} from usage_presence where ${present} group by ${group}`;
    const months = new Map((await query.execute(db)).rows.map((row) => [keyOf(row, `${row.period}`), row]));
    return (row) =>
      Number(months.get(keyOf(row, monthOf(`${row.period}`)))?.[`on_${bitOf(`${row.period}`)}`] ?? 0);
  }

  if (span.masks.size === 0) return () => 0;
  const masks = [...span.masks].map(([month, mask]) => sql`when ${month} then ${sql.lit(mask)}`);
  const { rows } = await sql<Row>`
    select ${sql.raw([...columns, "count(*) as users"].join())} from (
      select distinct tenant_id, user_name, language from usage_presence
      where ${present} and (days & case period ${sql.join(masks, sql` `)} end) <> 0
    ) as people ${sql.raw(columns.length > 0 ? `group by ${columns}` : "")}`.execute(db);
  const counts = new Map(rows.map((row) => [keyOf(row), Number(row.users)]));
  return (row) => counts.get(keyOf(row)) ?? 0;
}
