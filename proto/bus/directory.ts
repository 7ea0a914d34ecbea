import { z } from "zod";
import { DirectoryChanges, Spending, TenantEntry } from "../directory.ts";
import { TenantPolicy } from "../policy.ts";
import type { Contract } from "./contract.ts";

const { dial, largeBudget } = TenantPolicy.shape;

/** The admin API refuses unknown fields as mistakes. Here they come from a newer control or router. */
const Policy = z.object({
  ...TenantPolicy.shape,
  dial: z.object(dial.shape),
  // A budget in an unknown unit or period counts as spent: the small tier answers, and nobody is overcharged.
  largeBudget: z
    .object(largeBudget.unwrap().shape)
    .nullable()
    .catch({ amount: 0, unit: "calls", period: "day" }),
});

export const PeerTenant = TenantEntry.extend({ policy: Policy });

export const directoryContract = {
  name: "directory",
  version: 1,
  methods: {
    changes: {
      request: z.object({ since: z.string().optional() }),
      result: DirectoryChanges.extend({ tenants: z.array(PeerTenant) }),
    },
    spending: { request: z.object({}), result: z.array(Spending) },
  },
  /** So that a router with no admin key does not take the cluster for an open one. */
  facts: z.object({ keysOn: z.boolean() }),
} satisfies Contract;
