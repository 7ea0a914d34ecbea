import { setTimeout as sleep } from "node:timers/promises";
import type { CompletionReply } from "#proto/completion";
import type { Member } from "../../../scripts/cluster/member.js";
import { clientOf } from "../../testing/keyed-server.ts";
import { type Rig, tenant } from "./rig.ts";

/** `status` is 0 when the connection failed. */
export type Exchange = {
  router: string;
  sentMs: number;
  endMs: number;
  status: number;
  reply?: CompletionReply;
};
export type Traffic = ReturnType<typeof startTraffic>;

export const deadlineMs = 3000;
const pauseMs = { typing: 150, probe: 100 };

/** Every developer types on, each request at a new place so that it needs a worker, through a balancer that reads /readyz. */
export function startTraffic({ routers, keys }: Rig) {
  const exchanges: Exchange[] = [];
  const ready = new Set<Member>(routers);
  let [running, turn] = [true, 0];

  async function probe(router: Member): Promise<void> {
    for (; running; await sleep(pauseMs.probe)) {
      const response = await fetch(`${router.url}/readyz`).catch(() => undefined);
      await response?.text().catch(() => {});
      ready[response?.ok ? "add" : "delete"](router);
    }
  }

  async function type(key: string): Promise<void> {
    for (; running; await sleep(pauseMs.typing)) {
      // Like most balancers, it tries them all when none is ready.
      const choices = ready.size > 0 ? [...ready] : routers;
      const { name, url } = choices[++turn % choices.length] as Member;
      const body = { path: "totals.js", prefix: `const total${turn} = add(${turn}, `, deadlineMs };
      const exchange: Exchange = { router: name, sentMs: performance.now(), endMs: 0, status: 0 };
      try {
        const response = await clientOf(url, key).send("POST", "/tandem/v1/complete", body);
        exchange.reply = (await response.json()) as CompletionReply;
        exchange.status = response.status;
      } catch {
        // The status stays 0.
      }
      exchanges.push({ ...exchange, endMs: performance.now() });
    }
  }

  const loops = [...routers.map(probe), ...keys.map(type)];
  return {
    exchanges,
    async stop(): Promise<void> {
      running = false;
      await Promise.all(loops);
    },
  };
}

/** A model answered it, even if the cascade then chose to stay quiet. */
export const wasServed = ({ reply }: Exchange): boolean =>
  reply?.calls?.some(({ decodePasses }) => decodePasses > 0) ?? false;

/** How often the ledger holds each completion's id, and the total that it would bill. */
export async function readLedger({
  operator,
}: Rig): Promise<{ counts: Map<string, number>; answered: number; billed: number }> {
  const counts = new Map<string, number>();
  let [after, answered] = ["", 0];
  do {
    const page = await operator.tenants(
      "GET",
      `/${tenant}/usage/events?limit=1000${after && `&after=${after}`}`,
    );
    for (const event of page.events) {
      if (event.kind !== "completion") continue;
      counts.set(event.id, (counts.get(event.id) ?? 0) + 1);
      answered += Number(event.answered);
    }
    after = encodeURIComponent(page.next ?? "");
  } while (after);
  return { counts, answered, billed: (await operator.tenants("GET", `/${tenant}/usage`)).requests };
}
