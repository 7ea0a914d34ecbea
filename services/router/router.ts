import type { Assembler } from "#proto/assembler";
import { type Clock, systemClock } from "#proto/clock";
import { findLanguage } from "#proto/languages/language";
import type { Pool } from "#proto/pool";
import type { Indexes } from "#proto/repositories";
import type { Router } from "#proto/router";
import { defaultDial, type Routing } from "#proto/routing";
import type { UsageSink } from "#proto/usage";
import type { Access } from "./access/access.ts";
import { Cascade } from "./cascade/cascade.ts";
import { complete, type Shared } from "./completion.ts";
import { Documents } from "./documents/documents.ts";
import { RecentEdits } from "./documents/recent-edits.ts";
import { Outbox } from "./metering/outbox.ts";
import { Replies } from "./outcomes/replies.ts";
import { endsWithin } from "./patience.ts";
import { listRepositories, sumTenancies, withoutPid } from "./status.ts";
import { createSyntax } from "./syntax/syntax.ts";
import { type Limiter, LocalLimiter } from "./tenancy/limiter.ts";
import { Tenancies } from "./tenancy/tenancies.ts";

export type RouterParts = {
  small: Pool;
  large?: Pool | undefined;
  assembler: Assembler;
  indexes?: Indexes | undefined;
  routing?: Routing | undefined;
  clock?: Clock | undefined;
  /** Without it, every tenant has the default policy. */
  access?: Access | undefined;
  usage?: UsageSink | undefined;
  /** Default: each tenant's limits count this router's requests alone. */
  createLimiter?: ((tenant: string) => Limiter) | undefined;
  /** For faults that no request sees, such as a ledger that is down. */
  say?: ((message: string) => void) | undefined;
};

export type LocalRouter = Router & {
  /** Waits for the file's grammar. A server does not: it goes by indentation until the grammar has loaded. */
  prepare(file: { path?: string | undefined; language?: string | undefined }): Promise<void>;
  /** Sets the server's dial, which each tenant follows within its bounds. */
  turnDial(dial: number): void;
  /** Resolves once the usage so far is in the ledger, or the ledger has failed to take it. */
  flush(): Promise<void>;
  /** Ends the running requests, and flushes. */
  close(): Promise<void>;
};

/** How long cancelled work gets to say what it did. */
const drainMs = 1000;

export function createRouter(parts: RouterParts): LocalRouter {
  const { small, large, assembler, indexes, access, clock = systemClock, say = () => {} } = parts;
  const { routing = { policy: "gain", dial: defaultDial } } = parts;
  const outbox = new Outbox(parts.usage, clock, say);
  const memory = { documents: new Documents(clock), recentEdits: new RecentEdits(), replies: new Replies() };
  const emit: Shared["emit"] = (event) => outbox.add(event);
  const shared = { small, large, assembler, indexes, clock, syntax: createSyntax(), emit, ...memory };
  const tenancies = new Tenancies({
    access,
    routing,
    clock,
    emit,
    createLimiter: parts.createLimiter ?? (() => new LocalLimiter(clock)),
    dropText(tenant) {
      for (const store of Object.values(memory)) store.dropTenant(tenant);
    },
    async forget(tenant) {
      const results = await Promise.allSettled(
        [small, large].map(async (pool) => pool?.forget?.({ tenant })),
      );
      for (const result of results)
        if (result.status === "rejected") say(`A tier could not drop a deleted tenant: ${result.reason}`);
    },
  });
  /** Routes nothing. It describes the server's own setting. */
  const setting = new Cascade(routing);

  return {
    complete: async (request, signal) =>
      complete(shared, tenancies.admit(request.caller.tenant), request, signal),
    async feedback({ caller, id, outcome }) {
      const { tally } = tenancies.admit(caller.tenant);
      const suggestion = memory.replies.find(caller, id);
      if (suggestion && suggestion !== "empty") tally.report(suggestion, outcome);
      return suggestion !== undefined;
    },
    async status({ caller } = {}) {
      const own = caller && tenancies.admit(caller.tenant);
      const [smallStatus, largeStatus, repositories] = await Promise.all([
        small.status(),
        large?.status() ?? ({ state: "off" } as const),
        listRepositories(indexes, caller),
      ]);
      const tiers = { small: smallStatus, large: largeStatus };
      const dial = own ? own.cascade.dial.share : tenancies.dial;
      const sums = sumTenancies(own ? [own] : tenancies.all(), { ...setting.status(tiers), dial }, tiers);
      // With keys off, the one caller is the operator.
      const shown =
        own && access?.keysOn ? { small: withoutPid(smallStatus), large: withoutPid(largeStatus) } : tiers;
      return { tiers: shown, ...sums, repositories };
    },
    prepare: (file) => shared.syntax.load(findLanguage(file.language, file.path)),
    turnDial: (dial) => tenancies.turnDial(dial),
    flush: () => outbox.flush(),
    async close() {
      await endsWithin(clock, drainMs, tenancies.close());
      await outbox.close();
    },
  };
}
