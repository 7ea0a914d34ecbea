import { randomUUID } from "node:crypto";
import { context, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import type { Breakdown } from "#proto/breakdown";
import type { Router } from "#proto/router";
import { type RequestScope, requestKey } from "#proto/telemetry";

export const newRequestId = (): string => `cmpl-${randomUUID()}`;

export const currentScope = (): RequestScope | undefined =>
  context.active().getValue(requestKey) as RequestScope | undefined;

/** A new one for a request that did not come over HTTP. */
export const currentRequestId = (): string => currentScope()?.id ?? newRequestId();

export function currentTrace(): Pick<Breakdown, "traceId" | "traced"> {
  const span = trace.getActiveSpan();
  return { traceId: span?.spanContext().traceId, traced: span?.isRecording() ?? false };
}

/** For work that a request left behind, which belongs in neither its trace nor its log. */
export const outsideRequest = <T>(work: () => T): T => context.with(ROOT_CONTEXT, work);

/** One HTTP request may hold several prompts. The first has its id, and the ledger needs another for each of the rest. */
export function withDistinctIds(router: Router): Router {
  return {
    complete(request, signal) {
      const edge = currentScope()?.edge;
      if (!edge || edge.completions++ === 0) return router.complete(request, signal);
      const within = context
        .active()
        .setValue(requestKey, { id: newRequestId(), edge } satisfies RequestScope);
      return context.with(within, () => router.complete(request, signal));
    },
    feedback: (feedback) => router.feedback(feedback),
    status: (request) => router.status(request),
  };
}
