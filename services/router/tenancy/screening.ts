import type { Assembler } from "#proto/assembler";
import { TandemError } from "#proto/errors";
import { excludesNothing } from "#proto/exclusions/exclusions";
import { limits } from "#proto/limits";
import type { RouterRequest } from "#proto/router";
import { isSecretPath } from "#proto/secrets";
import type { Tenancy } from "./tenancy.ts";

/** Why the request gets no suggestion, if its file may not be read. Throws if the policy forbids asking so. */
export function findBar({ policy, isExcluded }: Tenancy, request: RouterRequest): string | undefined {
  if (!policy.allowOverrides && Object.values(request.overrides ?? {}).some((value) => value !== undefined))
    throw new TandemError("forbidden", "Your tenant's policy does not allow overrides.");
  if ((request.path && isSecretPath(request.path)) || isExcluded(request)) return "excluded";
  return policy.requirePath && !request.path?.trim() ? "path-required" : undefined;
}

/** The request less the snippets that the policy bars, before anything can remember them. */
export function screenSnippets({ policy, isExcluded }: Tenancy, request: RouterRequest): RouterRequest {
  if (!request.snippets || (excludesNothing(policy) && !policy.requirePath)) return request;
  const snippets = request.snippets
    .slice(0, limits.snippets)
    .filter(({ path }) => (path.trim() ? !isExcluded({ path }) : !policy.requirePath));
  return { ...request, snippets };
}

/** The assembler, with the tenant's exclusions on every search. */
export function screenAssembler(assembler: Assembler, { exclusions }: Tenancy): Assembler {
  if (excludesNothing(exclusions)) return assembler;
  return {
    assemble: (request, signal) => assembler.assemble({ ...request, exclusions }, signal),
    refine: (request, signal) => assembler.refine({ ...request, exclusions }, signal),
  };
}
