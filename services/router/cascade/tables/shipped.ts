import type { RoutingTable } from "#proto/routing";

export const shippedTables: readonly RoutingTable[] = [];
