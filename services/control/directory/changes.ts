import type { Kysely } from "kysely";
import type { DirectoryChanges, KeyEntry } from "#proto/directory";
import type { FeedRow } from "../store/migrations/001-tenants.ts";
import type { Tables } from "../store/tables.ts";
import { readPolicy } from "../tenants/policy.ts";

/** The contract's 512 KB, less room for an envelope. */
const pageBytes = 500_000;
const keysPerPage = 2500;
const tenantsPerPage = 1000;

/** `began` is the revision at which the reader's copy was begun: it never held what was removed by then. */
type Cursor = { epoch: string; began: number; after: number };

type Change = { revision: number } & {
  [List in "tenants" | "keys" | "removedTenants" | "removedKeys"]: {
    list: List;
    entry: DirectoryChanges[List][number];
  };
}["tenants" | "keys" | "removedTenants" | "removedKeys"];

const writeCursor = ({ epoch, began, after }: Cursor): string => `1:${epoch}:${began}:${after}`;

function readCursor(text = ""): Cursor | undefined {
  const [, epoch, began, after] = /^1:([\w-]+):(\d{1,15}):(\d{1,15})$/.exec(text) ?? [];
  return epoch === undefined ? undefined : { epoch, began: Number(began), after: Number(after) };
}

function canContinue({ epoch, began, after }: Cursor, feed: FeedRow): boolean {
  const known = Math.max(began, after);
  return epoch === feed.epoch && known <= feed.revision && known >= feed.pruned_revision;
}

const readFeed = (db: Kysely<Tables>): Promise<FeedRow> =>
  db.selectFrom("directory_feed").selectAll().executeTakeFirstOrThrow();

async function changedTenants(db: Kysely<Tables>, cursor: Cursor, last: number): Promise<Change[]> {
  const rows = await db
    .selectFrom("tenants")
    .selectAll()
    .where("revision", ">", cursor.after)
    .where("revision", "<=", last)
    .where((row) => row.or([row("deleted_at_ms", "is", null), row("revision", ">", cursor.began)]))
    .orderBy("revision")
    .limit(tenantsPerPage)
    .execute();
  return rows.map(({ id, name, suspended, policy, deleted_at_ms, revision }): Change => {
    if (deleted_at_ms !== null) return { revision, list: "removedTenants", entry: id };
    const entry = { tenant: id, name, suspended: suspended === 1, policy: readPolicy(policy) };
    return { revision, list: "tenants", entry };
  });
}

async function changedKeys(db: Kysely<Tables>, cursor: Cursor, last: number): Promise<Change[]> {
  const rows = await db
    .selectFrom("api_keys")
    .select(["id", "hash", "tenant_id", "user_name", "repositories"])
    .select(["expires_at_ms", "revoked_at_ms", "revision"])
    .where("revision", ">", cursor.after)
    .where("revision", "<=", last)
    .where((row) => row.or([row("revoked_at_ms", "is", null), row("revision", ">", cursor.began)]))
    .orderBy("revision")
    .limit(keysPerPage)
    .execute();
  return rows.map(({ id, hash, revision, ...row }): Change => {
    if (row.revoked_at_ms !== null) return { revision, list: "removedKeys", entry: id };
    const entry: KeyEntry = { id, hash, tenant: row.tenant_id, user: row.user_name };
    if (row.repositories !== null) entry.repositories = JSON.parse(row.repositories);
    if (row.expires_at_ms !== null) entry.expiresAtMs = row.expires_at_ms;
    return { revision, list: "keys", entry };
  });
}

/** The revision up to which a query with a limit has missed nothing. */
const reach = (changes: Change[], limit: number, last: number): number =>
  changes[limit - 1]?.revision ?? last;

/** Adds what fits, and gives the revision up to which the page is complete. */
function fill(page: DirectoryChanges, changes: Change[], last: number): number {
  let bytes = 0;
  for (const { revision, list, entry } of changes.sort((a, b) => a.revision - b.revision)) {
    if (revision > last) break;
    bytes += Buffer.byteLength(JSON.stringify(entry)) + 1;
    if (bytes > pageBytes) return revision - 1;
    (page[list] as unknown[]).push(entry);
  }
  return last;
}

/**
 * The feed is the rows themselves, in the order of their latest revisions, so a first load and an update are one
 * query. It needs no snapshot: a row that changes meanwhile moves past the feed's head, into a later page.
 */
export async function readChanges(db: Kysely<Tables>, since: string | undefined): Promise<DirectoryChanges> {
  const feed = await readFeed(db);
  const given = readCursor(since);
  const cursor =
    given && canContinue(given, feed) ? given : { epoch: feed.epoch, began: feed.revision, after: 0 };
  const lists = { tenants: [], keys: [], removedTenants: [], removedKeys: [] };
  const page = { cursor: writeCursor(cursor), reset: cursor !== given, more: false, ...lists };
  if (cursor.after === feed.revision) return page;

  const keys = await changedKeys(db, cursor, feed.revision);
  const keysReach = reach(keys, keysPerPage, feed.revision);
  const tenants = await changedTenants(db, cursor, keysReach);
  const now = await readFeed(db);
  if (!canContinue(cursor, now)) return readChanges(db, undefined);
  const after = fill(page, [...tenants, ...keys], reach(tenants, tenantsPerPage, keysReach));
  // A row that moved while it was being read is in neither list, so the reader must not stop here.
  return { ...page, cursor: writeCursor({ ...cursor, after }), more: after < now.revision };
}
