import { createHash } from "node:crypto";
import { type Kysely, sql } from "kysely";
import type { IndexJob } from "#proto/indexing";
import type { Tables } from "../store/tables.ts";
import { readPolicy } from "../tenants/policy.ts";

export function indexPolicyOf(
  stored: string,
): Pick<IndexJob, "excludedPaths" | "excludedLanguages" | "indexMb"> {
  const { excludedPaths, excludedLanguages, indexMb } = readPolicy(stored);
  return { excludedPaths, excludedLanguages, indexMb };
}

export const policyDigestOf = (stored: string): string =>
  createHash("sha256")
    .update(JSON.stringify(indexPolicyOf(stored)))
    .digest("hex")
    .slice(0, 32);

/** Asks for a run of each repository whose tenant has changed what its index may hold. */
export async function followPolicies(db: Kysely<Tables>): Promise<void> {
  const changed = await db
    .selectFrom("tenants as t")
    .innerJoin("repositories as r", "r.tenant_id", "t.id")
    .select(["t.id", "t.policy", "t.revision"])
    .distinct()
    .whereRef("r.tenant_revision", "<>", "t.revision")
    .execute();
  for (const { id, policy, revision } of changed) {
    const digest = policyDigestOf(policy);
    await db
      .updateTable("repositories")
      .set({
        revision: sql`revision + case when policy_digest = ${digest} then 0 else 1 end`,
        policy_digest: digest,
        tenant_revision: revision,
      })
      .where("tenant_id", "=", id)
      .execute();
  }
}
