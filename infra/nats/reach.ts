import { LRUCache } from "lru-cache";
import type { Contract, FactsOf, MethodOf, RequestOf, ResultOf } from "#proto/bus/contract";
import type { Bus } from "./bus.ts";
import { type CallOptions, callAlong, type Route } from "./calling.ts";
import type { Peer } from "./peer.ts";
import { rank } from "./ranking.ts";
import { Switchboard } from "./switchboard.ts";

/** `ready` is false too for one that is leaving, or that speaks another version. */
export type Replica<Facts> = { id: string; ready: boolean; load: number; facts: Facts | undefined };

/** With `replica`, only that one is tried, and the call fails as soon as it is gone or silent. */
export type Target = { key: string; replica?: undefined } | { replica: string; key?: string };

export type Replicas<C extends Contract> = {
  /** This process's own replica is among them, if it serves the contract. */
  list(): Replica<FactsOf<C>>[];
  /** Where a call with this key would go now. */
  choose(key: string): Replica<FactsOf<C>> | undefined;
  /** Throws the service's error, the signal's reason, `request-timeout` or `peer-unavailable`. */
  call<M extends MethodOf<C>>(
    method: M,
    request: RequestOf<C, M>,
    options: Target & CallOptions<ResultOf<C, M>>,
  ): Promise<ResultOf<C, M>>;
  /** Calls every replica that has the method, ready or not. It never throws. */
  broadcast<M extends MethodOf<C>>(
    method: M,
    request: RequestOf<C, M>,
    options: CallOptions<ResultOf<C, M>>,
  ): Promise<PromiseSettledResult<ResultOf<C, M>>[]>;
  /** Resolves at once, except just after connecting, when it gives a ready replica a moment to answer. */
  discovered(): Promise<void>;
  hasSeenAny(): boolean;
  /** Why no replica can take a call, in a sentence. */
  explainNone(): string;
  /** When a replica comes, goes or changes its readiness. Returns the function that ends it. */
  onChange(listener: () => void): () => void;
};

/** A key that rests this long has probably lost its cache, and may as well go where the hash says. */
const remembered = { max: 20_000, ttl: 60_000 };

/**
 * Follows a contract's replicas for as long as the bus is open. With `stays`, a key that had to move keeps to its new
 * replica, where its cache now is. That suits keys that one caller alone uses.
 */
export function reach<C extends Contract>(bus: Bus, contract: C, { stays = false } = {}): Replicas<C> {
  const homes = stays ? new LRUCache<string, string>(remembered) : undefined;
  const switchboard = new Switchboard(bus, contract);
  const { roster } = switchboard;
  const { name, version } = contract;

  const describe = (peer: Peer): Replica<FactsOf<C>> => {
    const facts = peer.announcement.facts as FactsOf<C> | undefined;
    return { id: peer.id, ready: roster.isReady(peer), load: peer.load, facts };
  };
  const offers = (peer: Peer, method: string): boolean =>
    roster.speaks(peer) && peer.announcement.methods.includes(method);
  const ready = (): Peer[] => roster.present().filter((peer) => roster.isReady(peer));
  const ranked = (key: string): Peer[] => rank(ready(), key, !contract.ownsKeys, homes?.get(key));

  function explainNone(method?: string): string {
    const peers = roster.present();
    if (peers.length === 0) return bus.problem() ?? `No replica of ${name} is running.`;
    if (!peers.some((peer) => roster.speaks(peer))) return `No replica of ${name} speaks version ${version}.`;
    if (method && !peers.some((peer) => offers(peer, method)))
      return `No replica of ${name} has the method ${method}.`;
    return `No replica of ${name} is ready.`;
  }

  const routeTo = (method: string, candidates: () => Peer[], isImpatient: boolean): Route => ({
    contract,
    switchboard,
    candidates: () => candidates().filter((peer) => offers(peer, method)),
    explainNone: () => explainNone(method),
    complain: (message) => bus.wire.complain(message),
    isImpatient,
  });
  const named = (id: string): Peer[] => roster.present().filter((peer) => peer.id === id);

  return {
    list: () => roster.present().map(describe),
    choose(key) {
      const [first] = ranked(key);
      return first && describe(first);
    },
    async call(method, request, options) {
      const { key = "", replica } = options;
      const route = routeTo(method, () => (replica ? named(replica) : ranked(key)), replica !== undefined);
      if (homes && !replica) route.onServed = (id) => void homes.set(key, id);
      const dueMs = performance.now() + options.deadlineMs;
      const isSettled = (): boolean =>
        options.signal?.aborted || performance.now() >= dueMs || route.candidates().length > 0;
      if (roster.isDiscovering && !isSettled()) await roster.discovered(isSettled);
      return callAlong(route, method, request, { ...options, deadlineMs: dueMs - performance.now() });
    },
    async broadcast(method, request, options) {
      await roster.discovered();
      const peers = [...roster.peers.values()].filter((peer) => offers(peer, method));
      const routes = peers.map((peer) => routeTo(method, () => [peer], true));
      return Promise.allSettled(routes.map((route) => callAlong(route, method, request, options)));
    },
    discovered: () => roster.discovered(() => ready().length > 0),
    hasSeenAny: () => roster.hasSeenAny,
    explainNone: () => explainNone(),
    onChange: (listener) => roster.onChange(listener),
  };
}
