import { z } from "zod";

/**
 * A backup is gzipped lines of JSON: a `Header`, then for each table its name and columns and any number of lines
 * of rows, and last an end that counts the rows. Nothing in it belongs to one engine.
 */
export const formatName = "tandem-backup";
export const formatVersion = 1;

export const Header = z.object({
  format: z.literal(formatName),
  version: z.int().min(1),
  /** How many migrations the tables have had. */
  schema: z.int().min(1),
  createdAt: z.iso.datetime(),
});
export type Header = z.infer<typeof Header>;

const Name = z.string().regex(/^[a-z][a-z\d_]*$/);

export const Line = z.union([
  // Checking each cell here would double the time of a restore, and the tables check them anyway.
  z.object({ rows: z.array(z.custom<unknown[]>(Array.isArray)) }),
  z.object({ table: Name, columns: z.array(Name).min(1) }),
  z.object({ end: z.record(Name, z.int()) }),
]);
export type Line = z.infer<typeof Line>;

/** `rows` counts each table's. */
export type BackupSummary = { createdAt: string; schema: number; rows: Record<string, number> };
