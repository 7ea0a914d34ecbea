import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Caller } from "#proto/caller";
import type { Clock } from "#proto/clock";
import { History } from "../outcomes/history.ts";
import type { Ledger } from "../outcomes/ledger.ts";
import { PinnedContext } from "../pinned-context.ts";
import type { Response } from "../response.ts";
import { describeEdit, type Place } from "./edit.ts";
import type { Flight } from "./flight.ts";
import { ownerOf } from "./owner.ts";
import { RestoredWindow } from "./window.ts";

/** A request, as far as it bears on the pinned snippets. `snippets` is the fingerprint of the editor's. */
export type Visit = { place: Place; snippets: string; retrieval: boolean };

/** What the router remembers of one developer's file. Losing it costs one cold request. */
export type Document = {
  /** Names the KV cache. It says nothing of the path, and is never used again. */
  readonly id: string;
  readonly window: RestoredWindow;
  readonly context: PinnedContext;
  readonly history: History;
  last?: Visit;
  /** That of the index when the snippets were pinned. */
  indexVersion?: Promise<string | undefined>;
  flight?: Flight<Response>;
};

export type DocumentName = { caller: Caller; repository?: string | undefined; path?: string | undefined };

const most = { documents: 512, unnamedPerCaller: 8 };

export class Documents {
  readonly #documents: LRUCache<string, Document>;
  /** For each caller, the id of the document that they last asked in. */
  readonly #current = new LRUCache<string, string>({ max: most.documents });
  /** For each caller, the keys of the documents that came with no path, the latest first. */
  readonly #unnamed = new LRUCache<string, string[]>({ max: most.documents });

  constructor(clock: Clock, ledger: Ledger) {
    this.#documents = new LRUCache<string, Document>({
      max: most.documents,
      memoMethod: () => ({
        id: randomUUID(),
        window: new RestoredWindow(),
        context: new PinnedContext(clock),
        history: new History(ledger),
      }),
      dispose: (document) => document.context.stopRefreshing(),
    });
  }

  /** Coming from another file releases the snippets: what was written there may matter here. */
  open(name: DocumentName, place: Place): Document {
    const owner = ownerOf(name.caller);
    const document = this.#find(owner, name, place);
    if (this.#current.get(owner) !== document.id) document.context.release();
    this.#current.set(owner, document.id);
    return document;
  }

  #find(owner: string, { repository, path }: DocumentName, place: Place): Document {
    if (path) return this.#documents.memo(owner + JSON.stringify([repository ?? "", path]));
    const keys = this.#unnamed.get(owner) ?? [];
    const key = keys.find((known) => continues(this.#documents.peek(known), place)) ?? owner + randomUUID();
    this.#unnamed.set(owner, [key, ...keys.filter((known) => known !== key)].slice(0, most.unnamedPerCaller));
    return this.#documents.memo(key);
  }

  close(): void {
    for (const document of this.#documents.values()) document.flight?.cancel();
    this.#documents.clear();
  }
}

/** A wrong match would cancel another file's request, so a busy document needs the surer signs. */
function continues(document: Document | undefined, place: Place): boolean {
  if (!document?.last) return false;
  const { beforePrefetch } = document.history;
  if (beforePrefetch && describeEdit(beforePrefetch, place).kind === "typed") return true;
  const { kind } = describeEdit(document.last.place, place);
  return kind === "typed" || kind === "erased" || (kind === "retyped" && !document.flight?.active);
}
