import type { Clock } from "#proto/clock";
import type { TenantEntry } from "#proto/directory";
import { TandemError } from "#proto/errors";
import { defaultPolicy } from "#proto/policy";
import type { Routing } from "#proto/routing";
import type { UsageEvent } from "#proto/usage";
import type { Access } from "../access/access.ts";
import { refusals } from "../access/refusals.ts";
import type { Limiter } from "./limiter.ts";
import { Tenancy } from "./tenancy.ts";

export type TenanciesParts = {
  /** Without it, every tenant has the default policy. */
  access: Access | undefined;
  routing: Routing;
  clock: Clock;
  createLimiter(tenant: string): Limiter;
  emit(event: UsageEvent): void;
  /** Drops the text that the router holds for a tenant. */
  dropText(tenant: string): void;
  /** Has the other services drop a deleted tenant. It must not reject. */
  forget(tenant: string): Promise<void>;
};

/** The tenants that this router has served, kept in step with the directory. */
export class Tenancies {
  readonly #parts: TenanciesParts;
  readonly #byTenant = new Map<string, Tenancy>();
  readonly #stopListening: (() => void) | undefined;
  #dial: number;

  constructor(parts: TenanciesParts) {
    this.#parts = parts;
    this.#dial = parts.routing.dial;
    this.#stopListening = parts.access?.listen((tenant, entry) => this.#follow(tenant, entry));
  }

  get dial(): number {
    return this.#dial;
  }

  /** Throws for a tenant that may not be served. */
  admit(tenant: string): Tenancy {
    const policy = this.#parts.access?.admit(tenant).policy ?? defaultPolicy;
    const known = this.#byTenant.get(tenant);
    if (known) return known;
    const { access, routing, clock, createLimiter, emit } = this.#parts;
    const recorded = () => access?.spentBy(tenant);
    const tenancy = new Tenancy({ routing, clock, limiter: createLimiter(tenant), recorded, emit });
    tenancy.adopt(policy, this.#dial);
    this.#byTenant.set(tenant, tenancy);
    return tenancy;
  }

  all(): Tenancy[] {
    return [...this.#byTenant.values()];
  }

  turnDial(dial: number): void {
    if (!(dial >= 0 && dial <= 1))
      throw new TandemError("invalid-setting", `The dial must be from 0 to 1, not ${dial}.`);
    this.#dial = dial;
    for (const tenancy of this.#byTenant.values()) tenancy.turnDial(dial);
  }

  async close(): Promise<void> {
    this.#stopListening?.();
    await Promise.all([...this.#byTenant].map(([tenant, tenancy]) => this.#clear(tenant, tenancy)));
  }

  async #follow(tenant: string, entry: TenantEntry | undefined): Promise<void> {
    const tenancy = this.#byTenant.get(tenant);
    if (!entry) this.#byTenant.delete(tenant);
    if (tenancy) {
      const barsMore = entry && tenancy.adopt(entry.policy, this.#dial);
      if (!entry) tenancy.refusal = refusals.unknownKey();
      else tenancy.refusal = entry.suspended ? refusals.suspended(entry.name) : undefined;
      if (barsMore || tenancy.refusal) await this.#clear(tenant, tenancy);
    }
    // Only now, since a cancelled call leaves its prefill and its draft in the pool.
    if (!entry) await this.#parts.forget(tenant);
  }

  async #clear(tenant: string, { running, tally }: Tenancy): Promise<void> {
    const ended = running.abort();
    this.#parts.dropText(tenant);
    tally.closeAll();
    await ended;
  }
}
