import type { Directory, Spending } from "#proto/directory";
import type { Store } from "../store/store.ts";
import { readPolicy } from "../tenants/policy.ts";
import { readChanges } from "./changes.ts";

export type SpendingSource = {
  spentSince(wanted: { tenant: string; sinceMs: number }[]): Promise<Spending[]>;
};

function periodStartMs(period: "day" | "month", nowMs: number): number {
  const now = new Date(nowMs);
  return Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), period === "day" ? now.getUTCDate() : 1);
}

export function createDirectory({ db }: Store, ledger: SpendingSource, now: () => number): Directory {
  return {
    changes: ({ since }) => readChanges(db, since),

    async spending() {
      const rows = await db
        .selectFrom("tenants")
        .select(["id", "policy"])
        .where("policy", "like", '%"largeBudget":{%')
        .execute();
      const wanted = rows.flatMap(({ id, policy }) => {
        const { largeBudget } = readPolicy(policy);
        return largeBudget ? [{ tenant: id, sinceMs: periodStartMs(largeBudget.period, now()) }] : [];
      });
      return wanted.length === 0 ? [] : ledger.spentSince(wanted);
    },
  };
}
