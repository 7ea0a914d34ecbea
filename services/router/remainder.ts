import type { CompletionRequest } from "#proto/completion";
import type { Answer } from "./answer.ts";
import { fitRemainder } from "./cleanup/cleanup.ts";
import type { Cursor } from "./cursor/cursor.ts";
import { closersOf, describeEdit, type Place } from "./documents/edit.ts";
import { fingerprint } from "./documents/fingerprint.ts";

/** The last suggestion, and the request that it answered. `snippets` is their fingerprint. */
export type Offer = Pick<CompletionRequest, "lines"> & { place: Place; snippets: string; answer: Answer };

/** What is left of the last suggestion while the developer types along it. It needs no model. */
export function findRemainder(
  offer: Offer | undefined,
  request: CompletionRequest,
  cursor: Cursor,
): Answer | undefined {
  if (!offer || request.overrides || request.trigger === "manual") return undefined;
  if ((request.lines ?? "auto") !== (offer.lines ?? "auto")) return undefined;
  const edit = describeEdit(offer.place, cursor);
  if (edit.kind !== "typed" || !offer.answer.text.startsWith(edit.text)) return undefined;

  const repeated = { ...offer.answer, source: "remainder" as const, calls: [], prompts: [] };
  if (edit.text === "") {
    // Nothing was typed, so any difference is a new question.
    const same =
      !request.explain &&
      cursor.prefix === offer.place.prefix &&
      cursor.suffix === offer.place.suffix &&
      fingerprint(request.snippets ?? []) === offer.snippets;
    return same ? { ...repeated, reason: "retry" } : undefined;
  }
  // The suggestion left out the closers that were there, so it no longer fits once one has been deleted.
  if (!closersOf(cursor.suffix).endsWith(closersOf(offer.place.suffix))) return undefined;
  const text = fitRemainder(cursor, offer.answer.text.slice(edit.text.length));
  return text === "" ? undefined : { ...repeated, text, reason: "following" };
}
