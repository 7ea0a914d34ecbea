import type { TenantTables } from "./migrations/001-tenants.ts";
import type { UsageTables } from "./migrations/002-usage.ts";
import type { RepositoryTables } from "./migrations/003-repositories.ts";
import type { SessionTables } from "./migrations/004-sessions.ts";

export type Tables = TenantTables & UsageTables & RepositoryTables & SessionTables;
