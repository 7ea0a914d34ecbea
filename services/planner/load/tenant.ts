import { randomBytes } from "node:crypto";
import { IssuedKeys } from "#proto/admin/keys";

/** Calls the admin API at a path under /tandem/v1/admin. Bytes are sent as CSV. */
export type Admin = (method: "POST" | "DELETE", path: string, body?: unknown) => Promise<unknown>;

/** They expire by themselves, in case this process is killed before it can delete them. */
const keyLifeMs = 86_400_000;

export async function issueKeys(admin: Admin, tenant: string, count: number): Promise<string[]> {
  const expiry = new Date(Date.now() + keyLifeMs).toISOString();
  const rows = Array.from({ length: count }, (_, number) => `developer-${number},${expiry}\n`);
  const roster = Buffer.from(`user,expiresAt\n${rows.join("")}`);
  const { keys } = IssuedKeys.parse(await admin("POST", `/tenants/${tenant}/keys/import`, roster));
  return keys.map(({ key }) => key);
}

/** A tenant with no limits and a key for each developer, for as long as `use` runs. */
export async function withTemporaryTenant<T>(
  { admin, developers, say }: { admin: Admin; developers: number; say(message: string): void },
  use: (keys: string[]) => Promise<T>,
): Promise<T> {
  const id = `load-test-${randomBytes(4).toString("hex")}`;
  await admin("POST", "/tenants", { id });
  try {
    return await use(await issueKeys(admin, id, developers));
  } finally {
    // The measurement is worth more than the tidying.
    await admin("DELETE", `/tenants/${id}`).catch((error: Error) =>
      say(`The tenant ${id} is left over, so delete it with tandem tenants. ${error.message}`),
    );
  }
}
