import type { RepositorySource, TenantRepository, WebhookReceipt } from "#proto/admin/repositories";
import { TandemError } from "#proto/errors";
import type { Indexing } from "#proto/indexing";
import type { TenantHandle } from "../admin.ts";
import { recordAudit } from "../audit/audit.ts";
import { revise } from "../directory/feed.ts";
import type { RepositoryRow } from "../store/migrations/003-repositories.ts";
import type { Store } from "../store/store.ts";
import { requireChangeable } from "../tenants/standing.ts";
import { splitCredentials } from "./credentials.ts";
import { askForRun, describeFolder, describeRow, findRow } from "./rows.ts";
import { type RepositoryRules, reachOf } from "./rules.ts";
import { saveRepository } from "./saving.ts";
import { createSchedule } from "./schedule.ts";
import { type Delivery, receiveDelivery } from "./webhooks/delivery.ts";

export type { RepositoryRules };

export type Repositories = {
  list(handle: TenantHandle): Promise<TenantRepository[]>;
  describe(handle: TenantHandle, name: string): Promise<TenantRepository>;
  put(handle: TenantHandle, name: string, source: RepositorySource): Promise<TenantRepository>;
  refresh(handle: TenantHandle, name: string): Promise<TenantRepository>;
  remove(handle: TenantHandle, name: string): Promise<void>;
  receive(delivery: Delivery): Promise<WebhookReceipt>;
  removeTenant(tenant: string): Promise<void>;
  /** Until then nothing is indexed, and runs stay owed in the database. */
  startSchedule(): void;
  /** Acts now on what the schedule would notice within a second, such as a changed policy. */
  catchUp(): Promise<void>;
  close(): Promise<void>;
};

export type RepositoryOptions = {
  store: Store;
  indexing: Indexing;
  rules: RepositoryRules;
  say(message: string): void;
  now?(): number;
};

export function createRepositories({
  store,
  indexing,
  rules,
  say,
  now = Date.now,
}: RepositoryOptions): Repositories {
  const { db } = store;
  const [reach, { refreshMinutes }] = [reachOf(rules), rules];
  const schedule = createSchedule({ db, indexing, reach, refreshMinutes, say, now });
  const removeFiles = (row: RepositoryRow): Promise<void> =>
    schedule.inTurn(() => indexing.remove({ tenant: row.tenant_id, source: row.source_id }));

  /** The rows are read first: one that says a run is done then meets that run's snapshot. */
  async function describeAll(tenant: string, rows: RepositoryRow[]): Promise<TenantRepository[]> {
    const statuses = await indexing.status({ tenant });
    const bySource = new Map(statuses.map((status) => [status.source, status]));
    const folders = statuses.filter(({ source, name }) => !source && !rows.some((row) => row.name === name));
    return [
      ...rows.map((row) => describeRow(row, bySource.get(row.source_id), refreshMinutes)),
      ...folders.map(describeFolder),
    ];
  }

  async function describe(handle: TenantHandle, name: string): Promise<TenantRepository> {
    const row = await findRow(db, handle.tenant, name);
    const found = (await describeAll(handle.tenant, row ? [row] : [])).find((each) => each.name === name);
    if (!found)
      throw new TandemError("not-found", `The tenant ${handle.name} has no repository named ${name}.`);
    return found;
  }

  const folderConflict = (name: string): TandemError =>
    new TandemError(
      "conflict",
      `${name} is a folder that the server follows by itself. It is managed there, by --repo or "tandem repos".`,
    );

  /** Gives the row as it was. */
  async function change(
    handle: TenantHandle,
    name: string,
    action: "refresh" | "remove",
  ): Promise<RepositoryRow> {
    if ((await describe(handle, name)).url === null) throw folderConflict(name);
    return revise(db, async ({ db }) => {
      await requireChangeable(db, handle);
      const row = await findRow(db, handle.tenant, name);
      if (!row) throw new TandemError("not-found", `The repository ${name} has just been removed.`);
      if (action === "refresh") await askForRun(db, row.source_id).execute();
      else await db.deleteFrom("repositories").where("source_id", "=", row.source_id).execute();
      await recordAudit(db, {
        actor: handle.admin.name,
        action: `repository.${action}`,
        tenant: handle,
        target: name,
      });
      return row;
    });
  }

  return {
    describe,

    async list({ tenant }) {
      const rows = await db.selectFrom("repositories").selectAll().where("tenant_id", "=", tenant).execute();
      return (await describeAll(tenant, rows)).sort((a, b) => a.name.localeCompare(b.name, "en"));
    },

    async put(handle, name, source) {
      const { url: typed, credentials } = splitCredentials(source);
      const { url } = await indexing.check({ url: typed, branch: source.branch, reach });
      const statuses = await indexing.status({ tenant: handle.tenant });
      if (statuses.some((status) => status.name === name && !status.source)) throw folderConflict(name);
      const { row, old } = await revise(db, ({ db }) =>
        saveRepository(db, handle, { ...source, name, url, credentials }),
      );
      if (old && old.source_id !== row.source_id) await removeFiles(old);
      if (old && (old.credentials !== row.credentials || old.webhook_secret !== row.webhook_secret))
        await store.scrub();
      void schedule.lookNow();
      const isMadeUp = !old && source.webhookSecret === undefined;
      return {
        ...describeRow(
          row,
          statuses.find((status) => status.source === row.source_id),
          refreshMinutes,
        ),
        ...(isMadeUp && { webhookSecret: row.webhook_secret }),
      };
    },

    async refresh(handle, name) {
      await change(handle, name, "refresh");
      void schedule.lookNow();
      return describe(handle, name);
    },

    async remove(handle, name) {
      await removeFiles(await change(handle, name, "remove"));
      await store.scrub();
    },

    // The schedule's next look sends the job, so a burst of pushes costs one run a second at most.
    receive: (delivery) => receiveDelivery(db, delivery, now()),

    async removeTenant(tenant) {
      await db.deleteFrom("repositories").where("tenant_id", "=", tenant).execute();
      await schedule.inTurn(() => indexing.removeTenant({ tenant }));
    },
    startSchedule: schedule.start,
    catchUp: schedule.lookNow,
    close: schedule.close,
  };
}
