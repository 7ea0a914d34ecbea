import { z } from "zod";

/** `earn` is a request that needed a model, a number is a doubt's urgency, and the rest are large calls by cause. */
export const DialStep = z.union([
  z.number(),
  z.enum(["earn", "doubt", "rejected", "manual", "stand-in", "warm-up"]),
]);
export type DialStep = z.infer<typeof DialStep>;

export const DialState = z.object({
  /** How many steps led to it. */
  steps: z.int(),
  credit: z.number(),
  claimedShare: z.number(),
  tieBreak: z.number(),
  urgencies: z.array(z.number()),
});
export type DialState = z.infer<typeof DialState>;

const Used = z.object({ sinceMs: z.number(), calls: z.number(), tokens: z.number() });
export const BudgetState = z.object({ day: Used, month: Used });
export type BudgetState = z.infer<typeof BudgetState>;

/** A tenant's totals across all routers, as one of them knows them. */
export const Standing = z.object({
  /** Requests missing from the rate's bucket. */
  taken: z.number(),
  budget: BudgetState,
  dial: DialState,
});
export type Standing = z.infer<typeof Standing>;

/** What one router has done for a tenant since its last report. It holds no source text. */
export const TenantReport = z.object({
  tenant: z.string(),
  /** Requests that counted against the rate. */
  admitted: z.int().min(0),
  /** Documents with a request under way now, if the tenant has a limit on them. */
  seats: z.int().min(0),
  /** Charged to the large tier's budget. A call that a pool refused is taken off again. */
  calls: z.int(),
  tokens: z.number(),
  // A cause from a newer router is still a call.
  dial: z.array(DialStep.catch("stand-in")),
  /** The tenant is new to this router, which wants its `standing`. */
  asks: z.boolean().optional(),
  /** It includes this report. */
  standing: Standing.optional(),
});
export type TenantReport = z.infer<typeof TenantReport>;

/** How routers tell each other what they have admitted. Nothing waits for it, and a report may be lost. */
export interface Reports {
  send(tenants: TenantReport[]): void;
  /** Hears the other routers only. Returns the function that ends it. */
  listen(listener: (router: string, tenants: TenantReport[]) => void): () => void;
}
