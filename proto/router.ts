import { z } from "zod";
import type { Caller } from "./caller.ts";
import type { CompletionReply, CompletionRequest } from "./completion.ts";
import { type Feedback, OutcomeCounts } from "./feedback.ts";
import { TierStatus } from "./pool.ts";
import { RepositoryStatus } from "./repositories.ts";
import { RoutingStatus } from "./routing.ts";

export const Status = z.object({
  tiers: z.object({ small: TierStatus, large: TierStatus }),
  routing: RoutingStatus.optional(),
  outcomes: OutcomeCounts.optional(),
  repositories: z.array(RepositoryStatus).optional(),
  routers: z
    .int()
    .optional()
    .describe("In a cluster, how many routers' counts are in `routing` and `outcomes`."),
});
export type Status = z.infer<typeof Status>;

export type RouterRequest = CompletionRequest & {
  caller: Caller;
  /** For the ledger. Default: `tandem`. */
  dialect?: string | undefined;
  /** Only fills the cache with `snippets`. It gets no text, and is metered as a warm-up, not as a request. */
  warmUp?: boolean | undefined;
  /**
   * The prefix ends in a suggestion that the developer has not taken yet, so it proves no acceptance.
   * `possible` is for a plugin that prefetches without saying when.
   */
  prefetch?: "marked" | "possible" | undefined;
  /** The suggestion ends before the first of these. What is left is the suggestion that outcomes are read against. */
  stops?: string[] | undefined;
  /** Lowers the bound on each model call's tokens. */
  maxTokens?: number | undefined;
};

/** The one pipeline that every dialect translates onto. */
export interface Router {
  complete(request: RouterRequest, signal: AbortSignal): Promise<CompletionReply>;
  /** False when the id is not one of this caller's recent suggestions. */
  feedback(feedback: Feedback & { caller: Caller }): Promise<boolean>;
  /** With a caller, only what that caller may know. */
  status(request?: { caller?: Caller | undefined }): Promise<Status>;
}
