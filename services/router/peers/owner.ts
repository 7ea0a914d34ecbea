import type { ServiceOf } from "#proto/bus/contract";
import type { RouterContract } from "#proto/bus/router";
import type { Clock } from "#proto/clock";
import { LimitError, TandemError } from "#proto/errors";
import type { UsageEvent } from "#proto/usage";
import type { Access } from "../access/access.ts";
import { mostOverdueMs } from "../cascade/inquiry.ts";
import { endsWithin } from "../patience.ts";
import { allowedMsOf } from "../request-window.ts";
import type { LocalRouter } from "../router.ts";
import { newRequestId } from "../telemetry/scope.ts";

/** How long a request waits for this router to learn of a tenant that its sender knows. */
const catchUpMs = 250;

/** What a router does for the others. It has only the local router, so nothing is forwarded twice. */
export function serveAsOwner(local: LocalRouter, access: Access, clock: Clock): ServiceOf<RouterContract> {
  const { admits } = access;

  return {
    async complete(request, signal, callMs) {
      // The call outlasts the request by the time that a hung tier may take from it.
      const dueMs = clock.now() + callMs - mostOverdueMs;
      const { tenant } = request.caller;
      if (!admits(tenant)) await endsWithin(clock, Math.min(catchUpMs, callMs / 4), access.refresh());
      // The sender has let this caller in, so it can answer by its own copy.
      if (!admits(tenant)) throw new TandemError("peer-unavailable", "The owner may not serve this tenant.");

      let event: (UsageEvent & { kind: "completion" }) | undefined;
      const result = await local
        .complete(request, signal, {
          spentMs: Math.max(0, allowedMsOf(request) - (dueMs - clock.now())),
          bill: (billed) => {
            event = billed;
          },
        })
        .then(
          (reply) => ({ kind: "answered", reply }) as const,
          (error: unknown) => ({ kind: "failed", error }) as const,
        );
      const refusal = result.kind === "failed" && result.error instanceof TandemError && result.error;
      if (!signal.aborted && result.kind === "answered") return { ...result, event };
      if (!signal.aborted && refusal) {
        const retryAfterSeconds = refusal instanceof LimitError ? refusal.retryAfterSeconds : undefined;
        return {
          kind: "refused",
          refusal: { code: refusal.code, message: refusal.message, retryAfterSeconds },
          event,
        };
      }
      // Nobody gets this answer. Its work is recorded here, and whoever does answer records the request, under its id.
      if (event) local.record({ ...event, id: newRequestId(), answered: false, cancelled: true });
      throw result.kind === "failed" ? result.error : signal.reason;
    },
    feedback: async (feedback) => admits(feedback.caller.tenant) && local.feedback(feedback),
    counts: ({ caller }) => local.counts(caller),
    copy: async ({ offset }) => access.lend.copy(offset) ?? null,
    spending: async () => access.lend.spending() ?? null,
  };
}
