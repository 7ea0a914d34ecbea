import type { Indexes } from "#proto/repositories";
import { type Answer, silence } from "./answer.ts";
import { fillCache } from "./cache-fill.ts";
import { consultModel, type Services } from "./consultation.ts";
import { fingerprint } from "./documents/fingerprint.ts";
import { Flight } from "./documents/flight.ts";
import { visit } from "./documents/pins.ts";
import type { RecentEdits } from "./documents/recent-edits.ts";
import { readIndexVersion } from "./index-version.ts";
import { Suggestion } from "./outcomes/suggestion.ts";
import { isEvaluation, type Question } from "./question.ts";
import { describeRequest, findRemainder, findRetry } from "./remainder.ts";

export type Sources = { services: Services; indexes: Indexes | undefined; recentEdits: RecentEdits };
export type Arrival = Pick<Question, "request" | "cursor" | "document" | "arrivedMs">;
/** Every reply that carries the same suggestion, or what is left of it, has the same `suggestion`. */
export type Response = { answer: Answer; suggestion?: Suggestion | undefined };

/** Shares the running generation if it asks the same; any other request makes it stale. */
export async function respond(sources: Sources, arrival: Arrival, signal: AbortSignal): Promise<Response> {
  const { request, cursor, document, arrivedMs } = arrival;
  const { history } = document;
  if (request.warmUp) return warmUp(sources, arrival, signal);
  const repeated = visit(document, request, cursor);
  if (!isEvaluation(request)) history.observe(cursor, arrivedMs, request.prefetch);
  // What a plugin prefetches with is the model's text, not the developer's.
  if (!history.beforePrefetch) sources.recentEdits.observe(request, document, cursor, arrivedMs);

  const asked = fingerprint({ ...request, prefix: cursor.prefix, suffix: cursor.suffix });
  if (document.flight?.active && document.flight.fingerprint === asked)
    return asShared(await document.flight.join(signal));
  document.flight?.cancel();

  const offer = isEvaluation(request) ? undefined : history.offer;
  const remainder = offer && findRemainder(offer, request, cursor);
  if (remainder) return { answer: remainder, suggestion: offer.suggestion };

  document.flight = new Flight(asked, async (stale) => {
    const retry = offer && findRetry(offer, request, cursor);
    if (repeated || retry) {
      const [pinnedAt, now] = await Promise.all([document.indexVersion, indexVersion(sources, arrival)]);
      if (stale.aborted) return { answer: silence("superseded") };
      if (now === undefined || now !== pinnedAt) document.context.release();
      else if (retry) return { answer: retry, suggestion: offer.suggestion };
    }
    return consult(sources, arrival, stale);
  });
  return document.flight.join(signal);
}

/** A call is in the `calls` of one reply only, so that the replies add up to the ledger. */
function asShared({ answer, suggestion }: Response): Response {
  return { answer: { ...answer, calls: [], sharedCalls: answer.calls }, suggestion };
}

/** Says nothing of the last suggestion, and gives way to any request. With no text, it is for the last place. */
async function warmUp(sources: Sources, arrival: Arrival, signal: AbortSignal): Promise<Response> {
  const { request, document, arrivedMs } = arrival;
  const place =
    arrival.cursor.prefix === "" && arrival.cursor.suffix === "" ? document.last?.place : arrival.cursor;
  if (!place || document.flight?.active) return { answer: silence("warm-up") };
  const cursor = { ...arrival.cursor, ...place };
  visit(document, request, cursor);
  document.indexVersion = indexVersion(sources, arrival);
  const recentEdits = sources.recentEdits.list(request, document, cursor, arrivedMs);
  const question = { ...arrival, cursor, recentEdits, keystroke: false, rejected: false, refused: [] };
  document.flight = new Flight("warm-up", async (stale) => ({
    answer: await fillCache(sources.services, question, stale),
  }));
  return document.flight.join(signal);
}

const indexVersion = ({ indexes, services }: Sources, { request }: Arrival): Promise<string | undefined> =>
  readIndexVersion(indexes, request.caller.tenant, services.clock);

async function consult(sources: Sources, arrival: Arrival, stale: AbortSignal): Promise<Response> {
  const { request, cursor, document, arrivedMs } = arrival;
  const { services } = sources;
  const { history } = document;
  const keystroke = document.context.pinned;
  if (!keystroke) document.indexVersion = indexVersion(sources, arrival);
  const recalled = isEvaluation(request) ? { rejected: false, refused: [] } : history.recall(cursor);
  const recentEdits = sources.recentEdits.list(request, document, cursor, arrivedMs);
  const answer = await consultModel(services, { ...arrival, ...recalled, keystroke, recentEdits }, stale);

  const nowMs = services.clock.now();
  if (!isEvaluation(request)) {
    // What `explain` adds is large, and no later reply repeats it.
    const answered = { ...describeRequest(request), place: cursor, answer: { ...answer, prompts: [] } };
    if (!stale.aborted) return { answer, suggestion: history.record(answered, recalled.rejected, nowMs) };
    history.keepDraft(answered);
  }
  // Nothing is inferred about this one, but a client may still report on it.
  return { answer, suggestion: answer.text === "" ? undefined : new Suggestion(answer.text, nowMs) };
}
