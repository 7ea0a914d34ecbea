import type { CopyPage, Peers } from "#proto/bus/router";
import type { Clock } from "#proto/clock";
import { DirectoryCopy } from "../access/directory-copy.ts";
import type { Borrowed, Lenders } from "../access/follower.ts";

const pageMs = 2000;

/** Other routers' copies, for one that has none. */
export function borrowFrom(peers: Peers, clock: Clock): Lenders {
  async function first<T>(ask: (router: string) => Promise<T | null | undefined>): Promise<T | undefined> {
    for (const { id, facts } of peers.others()) {
      const lent = facts?.hasCopy ? await ask(id).catch(() => undefined) : undefined;
      if (lent) return lent;
    }
    return undefined;
  }

  /** Undefined if the copy changes between its pages. Control is up then, and can be asked instead. */
  async function copyOf(router: string, signal: AbortSignal): Promise<Borrowed | undefined> {
    let borrowed: Borrowed | undefined;
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const askedMs = clock.now();
      const page: CopyPage | null = await peers.call(
        router,
        "copy",
        { offset },
        { deadlineMs: pageMs, signal },
      );
      if (!page) return undefined;
      // The age counts from before the question, so that borrowing can only shorten a copy's life.
      borrowed ??= { copy: new DirectoryCopy(), cursor: page.cursor, readAtMs: askedMs - page.ageMs };
      if (page.cursor !== borrowed.cursor) return undefined;
      borrowed.copy.apply({ ...page, removedTenants: [], removedKeys: [] });
      offset = page.next;
    }
    return borrowed;
  }

  return {
    async copy(signal) {
      await peers.discovered().catch(() => {});
      return first((router) => copyOf(router, signal));
    },
    spending: (signal) =>
      first((router) => peers.call(router, "spending", {}, { deadlineMs: pageMs, signal })),
  };
}
