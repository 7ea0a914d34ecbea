import { z } from "zod";
import { Breakdown, Stage } from "../breakdown.ts";
import { LedgerEvent } from "./usage.ts";

/** One completion, from the ledger. It holds no source text and no path. */
export const RequestExplanation = z.object({
  ...LedgerEvent.pick({
    id: true,
    at: true,
    tenant: true,
    tenantDeleted: true,
    user: true,
    language: true,
    dialect: true,
    source: true,
    reason: true,
    answered: true,
  }).shape,
  latencyMs: z.number(),
  why: z.string().describe("The reason, in a sentence."),
  mainCause: z.string().describe("A sentence that names the longest stage."),
  stages: z.array(Stage).describe("They add up to the latency."),
  ...Breakdown.pick({ calls: true, traceId: true, traced: true }).shape,
});
export type RequestExplanation = z.infer<typeof RequestExplanation>;
