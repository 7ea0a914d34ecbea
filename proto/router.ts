import { z } from "zod";
import type { Caller } from "./caller.ts";
import type { CompletionReply, CompletionRequest } from "./completion.ts";
import { TierStatus } from "./pool.ts";

export const Status = z.object({ tiers: z.object({ small: TierStatus, large: TierStatus }) });
export type Status = z.infer<typeof Status>;

/** The one pipeline that every dialect translates onto. */
export interface Router {
  complete(request: CompletionRequest & { caller: Caller }, signal: AbortSignal): Promise<CompletionReply>;
  status(): Promise<Status>;
}
