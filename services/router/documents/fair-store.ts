import { type Caller, ownerOf } from "#proto/caller";

export type Bounds = {
  /** The sum of every entry's weight. */
  weight: number;
  entriesPerOwner: number;
  idleMs: number;
};

type Entry<Value> = { value: Value; weight: number; usedMs: number };
/** `members` are in the order of their last use, the latest last. */
type Share<Member> = { weight: number; members: Map<string, Member> };

const sweepEveryMs = 60_000;

function heaviest<Member extends { weight: number }>(members: Map<string, Member>): [string, Member] {
  let found: [string, Member] | undefined;
  for (const pair of members) if (!found || pair[1].weight > found[1].weight) found = pair;
  return found as [string, Member];
}

/**
 * Memory that tenants share. Room is made at the cost of the tenant that holds the most, and within it of the
 * owner that does, so nobody loses anything to a neighbour who holds more. An entry is reached only through its owner.
 */
export class FairStore<Value> {
  readonly #bounds: Bounds;
  readonly #dispose: (value: Value) => void;
  readonly #all: Share<Share<Share<Entry<Value>>>> = { weight: 0, members: new Map() };
  #sweptMs = 0;

  constructor(bounds: Bounds, dispose: (value: Value) => void = () => {}) {
    this.#bounds = bounds;
    this.#dispose = dispose;
  }

  get(caller: Caller, key: string): Value | undefined {
    return this.#entriesOf(caller)?.get(key)?.value;
  }

  /** The latest first. */
  list(caller: Caller): [key: string, value: Value][] {
    return [...(this.#entriesOf(caller) ?? [])].reverse().map(([key, { value }]) => [key, value]);
  }

  /** Also marks the entry as used. A value that it replaces is not disposed of. */
  set(caller: Caller, key: string, entry: Entry<Value>): void {
    const name = ownerOf(caller);
    const tenant = this.#all.members.get(caller.tenant) ?? { weight: 0, members: new Map() };
    const owner: Share<Entry<Value>> = tenant.members.get(name) ?? { weight: 0, members: new Map() };
    const added = entry.weight - (owner.members.get(key)?.weight ?? 0);
    owner.members.delete(key);
    owner.members.set(key, entry);
    tenant.members.delete(name);
    tenant.members.set(name, owner);
    this.#all.members.set(caller.tenant, tenant);
    for (const share of [this.#all, tenant, owner]) share.weight += added;

    if (owner.members.size > this.#bounds.entriesPerOwner) this.#dropOldest(caller.tenant, name);
    if (entry.usedMs - this.#sweptMs >= sweepEveryMs) this.#sweep(entry.usedMs);
    while (this.#all.weight > this.#bounds.weight) {
      const [id, { members }] = heaviest(this.#all.members);
      this.#dropOldest(id, heaviest(members)[0]);
    }
  }

  dropTenant(tenant: string): void {
    this.#dropUsedBefore(tenant, Number.POSITIVE_INFINITY);
  }

  #entriesOf(caller: Caller): Map<string, Entry<Value>> | undefined {
    return this.#all.members.get(caller.tenant)?.members.get(ownerOf(caller))?.members;
  }

  #sweep(nowMs: number): void {
    this.#sweptMs = nowMs;
    for (const tenant of this.#all.members.keys()) this.#dropUsedBefore(tenant, nowMs - this.#bounds.idleMs);
  }

  #dropUsedBefore(tenant: string, ms: number): void {
    for (const [name, owner] of this.#all.members.get(tenant)?.members ?? [])
      for (const { usedMs } of owner.members.values()) {
        if (usedMs >= ms) break;
        this.#dropOldest(tenant, name);
      }
  }

  #dropOldest(id: string, name: string): void {
    const tenant = this.#all.members.get(id);
    const owner = tenant?.members.get(name);
    const [oldest] = owner?.members ?? [];
    if (!tenant || !owner || !oldest) return;
    const [key, { value, weight }] = oldest;
    for (const share of [this.#all, tenant, owner]) share.weight -= weight;
    owner.members.delete(key);
    if (owner.members.size === 0) tenant.members.delete(name);
    if (tenant.members.size === 0) this.#all.members.delete(id);
    this.#dispose(value);
  }
}
