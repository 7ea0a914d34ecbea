import { type Kysely, sql } from "kysely";
import type { Engine } from "./store.ts";

/** A database or a transaction, for work that does not depend on what the tables are. */
// biome-ignore lint/suspicious/noExplicitAny: Kysely's own way to say that any table may be named.
export type Session = { db: Kysely<any>; engine: Engine };

/** In the order of their creation, so a table comes after those that it refers to. */
export async function listTables({ db, engine }: Session): Promise<string[]> {
  const query =
    engine === "sqlite"
      ? sql<{ name: string }>`select name from sqlite_schema
          where type = 'table' and name not glob 'sqlite_*' order by rowid`
      : sql<{ name: string }>`select relname as name from pg_class
          where relkind = 'r' and relnamespace = current_schema()::regnamespace order by oid`;
  return (await query.execute(db)).rows.map(({ name }) => name);
}

export async function listColumns({ db, engine }: Session, table: string): Promise<string[]> {
  const query =
    engine === "sqlite"
      ? sql<{ name: string }>`select name from pragma_table_info(${table}) order by cid`
      : sql<{ name: string }>`select attname as name from pg_attribute
          where attrelid = quote_ident(${table})::regclass and attnum > 0 and not attisdropped order by attnum`;
  return (await query.execute(db)).rows.map(({ name }) => name);
}

/** Columns that order a table's rows and tell each from the rest. */
export async function listKey({ db, engine }: Session, table: string): Promise<string[]> {
  const query =
    engine === "sqlite"
      ? sql<{ name: string }>`select name from pragma_table_info(${table}) where pk > 0 order by pk`
      : sql<{ name: string }>`select attname as name from pg_index
          join pg_attribute on attrelid = indrelid and attnum = any(indkey)
          where indrelid = quote_ident(${table})::regclass and indisprimary
          order by array_position(indkey::smallint[], attnum)`;
  const key = (await query.execute(db)).rows.map(({ name }) => name);
  if (key.length === 0) throw new Error(`The table ${table} has no primary key.`);
  return key;
}
