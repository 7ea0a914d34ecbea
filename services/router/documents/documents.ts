import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Caller } from "#proto/caller";
import type { Answer } from "../answer.ts";
import { PinnedContext } from "../pinned-context.ts";
import type { Offer } from "../remainder.ts";
import { describeEdit, type Place } from "./edit.ts";
import type { Flight } from "./flight.ts";
import { RestoredWindow } from "./window.ts";

/** What the router remembers of one developer's file. Losing it costs one cold request. */
export type Document = {
  /** Names the KV cache. It says nothing of the path, and is never used again. */
  readonly id: string;
  readonly window: RestoredWindow;
  readonly context: PinnedContext;
  last?: Place;
  offer?: Offer | undefined;
  flight?: Flight<Answer>;
};

export type DocumentName = { caller: Caller; repository?: string | undefined; path?: string | undefined };

const most = { documents: 512, unnamedPerCaller: 8 };

export class Documents {
  readonly #documents = new LRUCache<string, Document>({
    max: most.documents,
    memoMethod: () => ({ id: randomUUID(), window: new RestoredWindow(), context: new PinnedContext() }),
    dispose: (document) => document.context.stopRefreshing(),
  });
  /** For each caller, the keys of the documents that came with no path, the latest first. */
  readonly #unnamed = new LRUCache<string, string[]>({ max: most.documents });

  open({ caller, repository, path }: DocumentName, place: Place): Document {
    const owner = JSON.stringify([caller.tenant, caller.user]);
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
  const { kind } = describeEdit(document.last, place);
  return kind === "typed" || kind === "erased" || (kind === "retyped" && !document.flight?.active);
}
