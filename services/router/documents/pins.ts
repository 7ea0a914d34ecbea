import type { CompletionRequest } from "#proto/completion";
import { isNear } from "./distance.ts";
import type { Document, Visit } from "./documents.ts";
import { fingerprint } from "./fingerprint.ts";

/**
 * Notes a request in its document, and releases the pinned snippets if they no longer suit.
 * True if it repeats the last request's place.
 */
export function visit(document: Document, request: CompletionRequest, place: Visit["place"]): boolean {
  const { last, context } = document;
  const { snippets = [], overrides } = request;
  const next = { place, snippets: fingerprint(snippets), retrieval: overrides?.retrieval ?? true };
  document.last = next;
  context.postponeRefresh();
  if (!last) return false;

  const repeated = last.place.prefix === place.prefix && last.place.suffix === place.suffix;
  // Plugins vary their snippets from keystroke to keystroke. In these cases a change is meant.
  const meant = repeated || overrides?.tier !== undefined || (context.empty && snippets.length > 0);
  if (
    !isNear(last.place, place) ||
    last.retrieval !== next.retrieval ||
    (meant && last.snippets !== next.snippets) ||
    (repeated && context.lacksIndex)
  )
    context.release();
  return repeated;
}
