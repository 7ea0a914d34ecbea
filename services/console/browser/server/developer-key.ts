import type { IssuedKey, NewKey } from "#proto/admin/keys";
import { ApiError, callAdmin, serverNowMs, tenantPath } from "./api.ts";

export const keyLifeMinutes = 30;

/** By tenant. They are in memory only, so a closed page leaves no key in the browser. */
const held = new Map<string, Promise<IssuedKey>>();

export const holdsKey = (tenant: string): boolean => held.has(tenant);

function issue(tenant: string, admin: string): Promise<IssuedKey> {
  const body: NewKey = {
    user: `playground:${admin}`.slice(0, 200),
    expiresAt: new Date(serverNowMs() + keyLifeMinutes * 60_000).toISOString(),
  };
  const issued = callAdmin<IssuedKey>("POST", tenantPath(tenant, "keys"), { body });
  held.set(tenant, issued);
  issued.catch(() => held.delete(tenant));
  return issued;
}

/** An admin cannot complete, so the playground acts as a developer. A key that has run out is replaced once. */
export async function withDeveloperKey<Result>(
  tenant: string,
  admin: string,
  work: (key: string) => Promise<Result>,
): Promise<Result> {
  const first = held.get(tenant) ?? issue(tenant, admin);
  const { key } = await first;
  try {
    return await work(key);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    if (held.get(tenant) === first) held.delete(tenant);
    return work((await (held.get(tenant) ?? issue(tenant, admin))).key);
  }
}

export const forgetDeveloperKeys = (): void => held.clear();

/** One that cannot be revoked expires soon anyway. */
export async function revokeDeveloperKeys(): Promise<void> {
  const revoking = [...held].map(async ([tenant, issued]) =>
    callAdmin("DELETE", tenantPath(tenant, "keys", (await issued).id)),
  );
  held.clear();
  await Promise.allSettled(revoking);
}
