/** Who asks. It comes from the key, never from a request's body, and is part of every cache's key. */
export type Caller = { tenant: string; user: string };

/** The only caller of a server that has no keys. */
export const localCaller: Caller = { tenant: "default", user: "local" };
