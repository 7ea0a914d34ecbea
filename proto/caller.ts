import { z } from "zod";

/** Who asks. It comes from the key, never from a request's body, and is part of every cache's key. */
export const Caller = z.object({
  /** The tenant's internal id, which is never used again, and not its name. */
  tenant: z.string(),
  user: z.string(),
  /** The names of the only repositories that the key may read, sorted. Absent: all of the tenant's. */
  repositories: z.array(z.string()).optional(),
});
export type Caller = z.infer<typeof Caller>;

/** Always exists, and is the one tenant whose name is also its internal id. */
export const defaultTenant = "default";

/** The only caller of a server that has no keys. */
export const localCaller: Caller = { tenant: defaultTenant, user: "local" };

/** Names whatever is remembered for a caller. Keys that may read different repositories share nothing. */
export const ownerOf = ({ tenant, user, repositories }: Caller): string =>
  JSON.stringify([tenant, user, repositories ?? null]);
