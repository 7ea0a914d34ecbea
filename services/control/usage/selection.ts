import { type Kysely, type RawBuilder, sql } from "kysely";
import type { Tables } from "../store/tables.ts";
import { type Facet, grainOf, keyColumns } from "./grains.ts";
import type { Span } from "./periods.ts";

/** What a report covers, and what its rows tell apart. `tenant` is an internal id, and absent for all of them. */
export type Selection = { tenant: string | undefined; span: Span; byDay: boolean; facets: Facet[] };

export const columnsOf = ({ facets }: Selection): string[] => facets.map((facet) => keyColumns[facet]);

/** The periods are listed, not bounded, so that the index goes straight to one tenant's rows in each. */
export function rowsAt(apart: Facet[], periods: string[], tenant: string | undefined): RawBuilder<boolean> {
  if (periods.length === 0) return sql`1 = 0`;
  const grain = grainOf(tenant === undefined ? apart : [...apart, "tenant"]);
  const ofTenant = tenant === undefined ? sql`` : sql`and tenant_id = ${tenant}`;
  return sql`grain = ${sql.lit(grain)} and period in (${sql.join(periods)}) ${ofTenant}`;
}

export async function listDaysOnRecord(db: Kysely<Tables>): Promise<string[]> {
  const rows = await db
    .selectFrom("usage_sums")
    .select("period")
    .where("grain", "=", 0)
    .orderBy("period")
    .execute();
  return rows.map(({ period }) => period).filter((period) => period.length === "2026-01-31".length);
}
