import type { Peers } from "#proto/bus/router";
import type { Caller } from "#proto/caller";
import type { Clock } from "#proto/clock";
import type { CompletionReply } from "#proto/completion";
import { LimitError, TandemError } from "#proto/errors";
import type { Router, RouterRequest } from "#proto/router";
import { silence, toReply } from "../answer.ts";
import { mostOverdueMs } from "../cascade/inquiry.ts";
import { allowedMsOf, windowRequest } from "../request-window.ts";
import type { LocalRouter } from "../router.ts";
import { sumCounts } from "../status.ts";

/** For what a peer answers from memory. One that is slower is left out. */
const askMs = 300;

/** All of a developer's keys share an owner, as they share the memory that one developer may take. */
const developerOf = ({ tenant, user }: Caller): string => JSON.stringify([tenant, user]);

/** The router that clients see: each developer's requests go to the router that remembers their documents. */
export function forwardToOwners(local: LocalRouter, peers: Peers, clock: Clock): Router {
  async function forward(
    owner: string,
    request: RouterRequest,
    client: AbortSignal,
  ): Promise<CompletionReply> {
    const arrivedMs = clock.now();
    const allowedMs = allowedMsOf(request);
    const result = await peers
      .call(owner, "complete", request, { deadlineMs: allowedMs + mostOverdueMs, signal: client })
      .catch(() => undefined);
    const spentMs = clock.now() - arrivedMs;
    if (result?.event) {
      const answered = result.event.answered && !client.aborted;
      local.record({ ...result.event, answered, latencyMs: spentMs });
    }
    if (result?.kind === "answered") return result.reply;
    if (result) {
      const { code, message, retryAfterSeconds } = result.refusal;
      throw retryAfterSeconds ? new LimitError(message, retryAfterSeconds) : new TandemError(code, message);
    }
    if (client.aborted) return toReply(silence("superseded"), false);
    return spentMs < allowedMs
      ? local.complete(request, client, { spentMs })
      : local.expire(request, spentMs);
  }

  return {
    complete(request, client) {
      const owner = client.aborted ? undefined : peers.ownerOf(developerOf(request.caller));
      return owner ? forward(owner, windowRequest(request), client) : local.complete(request, client);
    },

    async feedback(feedback) {
      const ask = (router: string): Promise<boolean | "unheard"> =>
        peers.call(router, "feedback", feedback, { deadlineMs: askMs }).catch(() => "unheard");
      const owner = peers.ownerOf(developerOf(feedback.caller));
      const atOwner = owner ? await ask(owner) : false;
      if (atOwner === true || (await local.feedback(feedback))) return true;
      // The suggestion may be from before a router came or went.
      const rest = peers.others().filter(({ id }) => id !== owner);
      const answers = [atOwner, ...(await Promise.all(rest.map(({ id }) => ask(id))))];
      // An id is refused only when every router has said that it does not know it.
      return answers.some((answer) => answer !== false);
    },

    async status({ caller } = {}) {
      const [own, others] = await Promise.all([
        local.status({ caller }),
        Promise.allSettled(
          peers.others().map(({ id }) => peers.call(id, "counts", { caller }, { deadlineMs: askMs })),
        ),
      ]);
      const heard = others.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
      return { ...own, ...sumCounts(own.routing, [own, ...heard]), routers: heard.length + 1 };
    },
  };
}
