import { TandemError } from "#proto/errors";
import type { Router } from "#proto/router";

const loading: Router = {
  complete: () =>
    Promise.reject(
      new TandemError("not-ready", "The model is still loading. /readyz says when it is ready."),
    ),
  status: async () => ({ tiers: { small: { state: "loading" }, large: { state: "off" } } }),
};

/** Stands in for the router between taking the port and having a model, which a download can stretch to minutes. */
export function createPendingRouter(): Router & { resolve(router: Router): void } {
  let current = loading;
  return {
    complete: (request, signal) => current.complete(request, signal),
    status: () => current.status(),
    resolve(router) {
      current = router;
    },
  };
}
