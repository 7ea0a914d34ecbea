import type { RequestExplanation } from "#proto/admin/explanation";
import type { LedgerEventPage, LedgerEventQuery } from "#proto/admin/usage";
import type { Spending } from "#proto/directory";
import type { UsageSink } from "#proto/usage";
import type { Store } from "../store/store.ts";
import { listEvents } from "./events.ts";
import { explainRequest } from "./explanation/explanation.ts";
import { dayMs } from "./periods.ts";
import { createRecorder } from "./recording.ts";
import { createReports, type Reports } from "./reports.ts";
import { removeEventsBefore } from "./retention.ts";
import { type SpendingQuery, spentSince } from "./spending.ts";

export type Ledger = UsageSink &
  Reports & {
    events(tenant: string | undefined, query: LedgerEventQuery): Promise<LedgerEventPage>;
    /** Undefined alike for an unknown id and for a tenant that `maySee` refuses. */
    explain(id: string, maySee: (tenant: string) => boolean): Promise<RequestExplanation | undefined>;
    spentSince(wanted: SpendingQuery[]): Promise<Spending[]>;
    /** Leaves only the sums of the days that are past retention. An abort stops it early, and is no fault. */
    rollUp(nowMs: number, signal?: AbortSignal): Promise<void>;
  };

export function createLedger(store: Store, { retentionDays }: { retentionDays: number }): Ledger {
  return {
    record: createRecorder(store),
    ...createReports(store),
    events: (tenant, query) => listEvents(store, tenant, query),
    explain: (id, maySee) => explainRequest(store, id, maySee),
    spentSince: (wanted) => spentSince(store, wanted),
    rollUp: (nowMs, signal) =>
      removeEventsBefore(store, (Math.floor(nowMs / dayMs) - retentionDays) * dayMs, signal),
  };
}
