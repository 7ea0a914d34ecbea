import type { Assembler } from "#proto/assembler";
import { localCaller } from "#proto/caller";
import { type Clock, systemClock } from "#proto/clock";
import type { CompletionReply } from "#proto/completion";
import { findLanguage } from "#proto/languages/language";
import type { Pool } from "#proto/pool";
import { type Indexes, RepositoryStatus } from "#proto/repositories";
import type { Router } from "#proto/router";
import type { Routing } from "#proto/routing";
import { isSecretPath } from "#proto/secrets";
import { silence, toReply } from "./answer.ts";
import { Cascade } from "./cascade/cascade.ts";
import type { Services } from "./consultation.ts";
import { type Cursor, readCursor, toEditorText } from "./cursor/cursor.ts";
import { Documents } from "./documents/documents.ts";
import { RecentEdits } from "./documents/recent-edits.ts";
import { Ledger } from "./outcomes/ledger.ts";
import { type Response, respond } from "./response.ts";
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
  indexes,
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
  const ledger = new Ledger();
  const documents = new Documents(clock, ledger);
  const sources = { services, indexes, recentEdits: new RecentEdits() };

  return {
    async complete(request, signal) {
      const arrivedMs = clock.now();
      const send = ({ answer, suggestion }: Response, cursor?: Cursor): CompletionReply => {
        const text = cursor ? toEditorText(cursor, answer.text) : answer.text;
        const reply = toReply({ ...answer, text }, request.explain);
        ledger.addReply(request.caller, reply.id, suggestion);
        return reply;
      };
      if (request.path && isSecretPath(request.path)) return send({ answer: silence("excluded") });
      if (request.overrides?.tier === "large" && !large) return send({ answer: silence("tier-off") });

      // A slice would keep the whole body in memory for as long as the document is remembered.
      const read = readCursor(request);
      const sent = { ...read, prefix: structuredClone(read.prefix), suffix: structuredClone(read.suffix) };
      const document = documents.open(request, sent);
      const cursor = { ...sent, prefix: document.window.restore(sent.prefix) };
      return send(await respond(sources, { request, cursor, document, arrivedMs }, signal), cursor);
    },
    feedback: async (feedback) => ledger.report(feedback),
    async status() {
      const [smallStatus, largeStatus, repositories] = await Promise.all([
        small.status(),
        large?.status() ?? ({ state: "off" } as const),
        listRepositories(indexes),
      ]);
      const tiers = { small: smallStatus, large: largeStatus };
      return {
        tiers,
        routing: services.cascade.status(tiers),
        outcomes: ledger.counts(clock.now()),
        repositories,
      };
    },
    prepare: (file) => services.syntax.load(findLanguage(file.language, file.path)),
    close: () => documents.close(),
  };
}

/** Parsing leaves out where each one is kept. Health checks read the status, and must outlive a broken index. */
async function listRepositories(indexes: Indexes | undefined): Promise<RepositoryStatus[] | undefined> {
  try {
    const repositories = (await indexes?.of(localCaller.tenant).repositories()) ?? [];
    return repositories.map((repository) => RepositoryStatus.parse(repository));
  } catch {
    return undefined;
  }
}
