import { sql } from "kysely";
import { defaultTenant } from "#proto/caller";
import { createDispatch, type DispatchOptions } from "./dispatch.ts";
import { followPolicies, indexPolicyOf } from "./policies.ts";
import { askForRun, ofLiveTenants } from "./rows.ts";

const lookIntervalMs = 1000;

/** Makes the indexer follow the database, whichever process wrote to it. */
export function createSchedule(options: DispatchOptions) {
  const { db, indexing, say } = options;
  const dispatch = createDispatch(options);
  const seen: { sources?: string; defaultPolicy?: string; fault?: string | undefined } = {};
  let timer: NodeJS.Timeout | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let nextLook: Promise<void> | undefined;

  /** A removal must not fall between a look's reading of a row and its job, which would bring the files back. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  async function followDefaultPolicy(): Promise<void> {
    const row = await db
      .selectFrom("tenants")
      .select("policy")
      .where("id", "=", defaultTenant)
      .executeTakeFirst();
    if (!row || row.policy === seen.defaultPolicy) return;
    const { excludedPaths, excludedLanguages } = indexPolicyOf(row.policy);
    await indexing.excludeFromFolders({ excludedPaths, excludedLanguages });
    seen.defaultPolicy = row.policy;
  }

  async function followSources(): Promise<void> {
    const { mark } = await ofLiveTenants(db)
      .select(sql<string>`count(*) || ' ' || coalesce(sum(r.source_mark), 0)`.as("mark"))
      .executeTakeFirstOrThrow();
    const hasDrifted = seen.sources !== undefined && indexing.hasDrifted?.();
    if (mark === seen.sources && !hasDrifted) return;
    const rows = await ofLiveTenants(db)
      .select(["r.tenant_id as tenant", "r.source_id as source", "r.source_mark"])
      .execute();
    const { missing } = await indexing.keepOnly({
      sources: rows.map(({ tenant, source }) => ({ tenant, source })),
    });
    // As after a restore, or an upgrade to another format. The rest have a run or a retry to come.
    for (const { source } of missing)
      await askForRun(db, source)
        .whereRef("done_revision", "=", "revision")
        .where("retry_at_ms", "is", null)
        .execute();
    seen.sources = `${rows.length} ${rows.reduce((total, row) => total + row.source_mark, 0)}`;
  }

  async function look(): Promise<void> {
    nextLook = undefined;
    let fault: string | undefined;
    for (const step of [followDefaultPolicy, () => followPolicies(db), followSources, dispatch.sendDue]) {
      if (timer) await step().catch((error: Error) => (fault ??= error.message));
    }
    if (fault && fault !== seen.fault) say(`warning: repositories cannot be refreshed just now: ${fault}`);
    seen.fault = fault;
  }

  /** Never rejects, and does nothing before `start`. */
  function lookNow(): Promise<void> {
    nextLook ??= inTurn(look);
    return nextLook;
  }

  return {
    inTurn,
    lookNow,
    start(): void {
      timer ??= setInterval(lookNow, lookIntervalMs).unref();
      void lookNow();
    },
    async close(): Promise<void> {
      clearInterval(timer);
      timer = undefined;
      dispatch.close();
      await last;
    },
  };
}
