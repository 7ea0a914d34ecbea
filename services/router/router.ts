import type { Assembler } from "#proto/assembler";
import { type Clock, systemClock } from "#proto/clock";
import { findLanguage } from "#proto/languages/language";
import type { Pool } from "#proto/pool";
import type { Indexes } from "#proto/repositories";
import type { Router } from "#proto/router";
import type { Routing } from "#proto/routing";
import { isSecretPath } from "#proto/secrets";
import { type Answer, silence, toReply } from "./answer.ts";
import { Cascade } from "./cascade/cascade.ts";
import { consultModel, type Services } from "./consultation.ts";
import { readCursor, toEditorText } from "./cursor/cursor.ts";
import { Documents } from "./documents/documents.ts";
import { describeEdit } from "./documents/edit.ts";
import { fingerprint } from "./documents/fingerprint.ts";
import { Flight } from "./documents/flight.ts";
import type { Question } from "./question.ts";
import { findRemainder } from "./remainder.ts";
import { createSyntax } from "./syntax/syntax.ts";

export type RouterParts = {
  small: Pool;
  large?: Pool | undefined;
  assembler: Assembler;
  indexes?: Indexes | undefined;
  routing?: Routing | undefined;
  clock?: Clock | undefined;
};

export type LocalRouter = Router & {
  /** Waits for the file's grammar. A server does not: it goes by indentation until the grammar has loaded. */
  prepare(file: { path?: string | undefined; language?: string | undefined }): Promise<void>;
  close(): void;
};

export function createRouter({
  small,
  large,
  assembler,
  routing,
  clock = systemClock,
}: RouterParts): LocalRouter {
  const services: Services = {
    small,
    large,
    assembler,
    syntax: createSyntax(),
    clock,
    cascade: new Cascade(routing),
  };
  const documents = new Documents();

  return {
    async complete(request, signal) {
      const arrivedMs = clock.now();
      if (request.path && isSecretPath(request.path)) return toReply(silence("excluded"), request.explain);
      if (request.overrides?.tier === "large" && !large) return toReply(silence("tier-off"), request.explain);

      // A slice would keep the whole body in memory for as long as the document is remembered.
      const read = readCursor(request);
      const sent = { ...read, prefix: structuredClone(read.prefix), suffix: structuredClone(read.suffix) };
      const document = documents.open(request, sent);
      const cursor = { ...sent, prefix: document.window.restore(sent.prefix) };
      const { last } = document;
      const keystroke =
        !!last && last.prefix !== cursor.prefix && describeEdit(last, cursor).kind !== "elsewhere";
      document.last = cursor;
      document.context.postponeRefresh();

      const found = await answer(
        services,
        { request, cursor, document, keystroke, arrivedMs, rejected: false, refused: [], recentEdits: [] },
        signal,
      );
      return toReply({ ...found, text: toEditorText(cursor, found.text) }, request.explain);
    },
    feedback: async () => false,
    status: async () => ({ tiers: { small: await small.status(), large: { state: "off" } } }),
    prepare: (file) => services.syntax.load(findLanguage(file.language, file.path)),
    close: () => documents.close(),
  };
}

/** Shares the running generation if it asks the same; any other request makes it stale. */
async function answer(services: Services, question: Question, signal: AbortSignal): Promise<Answer> {
  const { request, cursor, document } = question;
  const asked = fingerprint({ ...request, prefix: cursor.prefix, suffix: cursor.suffix });
  if (document.flight?.active && document.flight.fingerprint === asked) return document.flight.join(signal);
  document.flight?.cancel();

  const remainder = findRemainder(document.offer, request, cursor);
  if (remainder) return remainder;

  document.flight = new Flight(asked, async (stale) => {
    const found = await consultModel(services, question, stale);
    // An evaluation's answers, and those cut short, are not what the same request would normally get.
    const reusable = found.text !== "" && found.reason !== "deadline" && !request.overrides;
    const { lines } = request;
    const snippets = fingerprint(request.snippets ?? []);
    if (!stale.aborted)
      document.offer = reusable ? { place: cursor, answer: found, lines, snippets } : undefined;
    return found;
  });
  return document.flight.join(signal);
}
