import type { Caller } from "#proto/caller";

/** The key of whatever the router remembers for one developer. */
export const ownerOf = ({ tenant, user }: Caller): string => JSON.stringify([tenant, user]);
