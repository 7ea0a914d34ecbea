import { TandemError } from "#proto/errors";

/** Who administers. `name` is the audit log's actor, and `tenants` are internal ids. */
export type Admin =
  | { role: "operator"; name: string }
  | { role: "tenant"; name: string; tenants: string[] }
  /** The developer at a server with no keys, who may read the default tenant and change nothing. */
  | { role: "local"; name: string; tenants: string[] };

/** A tenant that an admin was found to have the right to. Whatever belongs to a tenant is reached through one. */
export type TenantHandle = { tenant: string; name: string; admin: Admin };

export const maySee = (admin: Admin, tenant: string): boolean =>
  admin.role === "operator" || admin.tenants.includes(tenant);

export function requireOperator(admin: Admin, action: string): void {
  if (admin.role !== "operator")
    throw new TandemError("forbidden", `Only the server's operator may ${action}.`);
}

export const keysAreOff = (): TandemError =>
  new TandemError("forbidden", "Keys are off. Set TANDEM_ADMIN_KEY and restart the server.");
