import { TandemError } from "#proto/errors";
import type { Router } from "#proto/router";

/** Stands in for the router between taking the port and having a model, which a download can stretch to minutes. */
export function createPendingRouter(withLarge: boolean): Router & { resolve(router: Router): void } {
  let current: Router = {
    complete: () =>
      Promise.reject(
        new TandemError("not-ready", "The model is still loading. /readyz says when it is ready."),
      ),
    feedback: async () => false,
    status: async () => ({
      tiers: { small: { state: "loading" }, large: { state: withLarge ? "loading" : "off" } },
    }),
  };
  return {
    complete: (request, signal) => current.complete(request, signal),
    feedback: (feedback) => current.feedback(feedback),
    status: (request) => current.status(request),
    resolve(router) {
      current = router;
    },
  };
}
