import { TenantName } from "#proto/admin/tenants";
import { TandemError } from "#proto/errors";
import type { AdminCall } from "./client.ts";

/** Checked here, because a name such as `..` would make the path another route's. */
export function tenantPath(name: string): string {
  const [issue] = TenantName.safeParse(name).error?.issues ?? [];
  if (issue) throw new TandemError("invalid-request", `A tenant's name ${issue.message}, not "${name}".`);
  return `/tenants/${name}`;
}

const pageSize = 1000;

/** Follows a list's pages, up to `limit` items or to its end. */
export async function readAll<Item>(
  call: AdminCall,
  path: string,
  list: "tenants" | "keys" | "entries",
  { search = "", limit = Number.POSITIVE_INFINITY }: { search?: string | undefined; limit?: number },
): Promise<Item[]> {
  const items: Item[] = [];
  let after: string | undefined = "";
  while (after !== undefined && items.length < limit) {
    const query = new URLSearchParams({
      search,
      after,
      limit: `${Math.min(pageSize, limit - items.length)}`,
    });
    const page: Record<typeof list, Item[]> & { next?: string } = await call("GET", `${path}?${query}`);
    items.push(...page[list]);
    after = page.next;
  }
  return items;
}

/** Other people's text must not move the cursor or reorder a line. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** A line a row. */
export function formatTable(rows: string[][]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number, row: string[]): string =>
    column === row.length - 1 ? cell : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
