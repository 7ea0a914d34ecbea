import type { Command } from "commander";
import type { AuditEntry } from "#proto/admin/audit";
import { addAdminCommand } from "../admin/actions.ts";
import { readCount } from "../admin/arguments.ts";
import { type AdminFlags, withAdminClient } from "../admin/client.ts";
import { formatTable, readAll, tenantPath } from "../admin/reading.ts";
import { print, printJson } from "../terminal/output.ts";

type Flags = AdminFlags & { tenant?: string; search?: string; limit: number };

async function audit(flags: Flags): Promise<void> {
  const path = `${flags.tenant === undefined ? "" : tenantPath(flags.tenant)}/audit`;
  const entries = await withAdminClient(flags, (call) => readAll<AuditEntry>(call, path, "entries", flags));
  if (flags.json) return printJson({ entries });
  if (entries.length === 0) return print(flags.search ? "No entry matches." : "The audit log is empty.");
  const rows = entries.map(({ at, actor, action, tenant, target, detail }) => [
    at.replace(/\.\d+/, ""),
    actor,
    action,
    tenant ?? "",
    target ?? "",
    Object.keys(detail).length > 0 ? JSON.stringify(detail) : "",
  ]);
  print(formatTable([["TIME", "ACTOR", "ACTION", "TENANT", "TARGET", "DETAIL"], ...rows]));
}

export function addAuditCommand(program: Command): void {
  addAdminCommand(program, "audit", "Show what admins have done, the latest first")
    .option("--tenant <name>", "Only this tenant's entries (default: all, deleted tenants' too)")
    .option("--search <text>", "Only entries that hold this")
    .option("--limit <n>", "The most entries", readCount, 100)
    .action(audit);
}
