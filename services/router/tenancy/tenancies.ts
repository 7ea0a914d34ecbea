import type { Clock } from "#proto/clock";
import type { TenantEntry } from "#proto/directory";
import { TandemError } from "#proto/errors";
import type { Reports } from "#proto/limiting";
import { defaultPolicy } from "#proto/policy";
import type { Routing } from "#proto/routing";
import type { UsageEvent } from "#proto/usage";
import type { Access } from "../access/access.ts";
import { refusals } from "../access/refusals.ts";
import { type Change, Sharing } from "./sharing.ts";
import { Tenancy } from "./tenancy.ts";

export type TenanciesParts = {
  /** Without it, every tenant has the default policy. */
  access: Access | undefined;
  routing: Routing;
  clock: Clock;
  /** Without it, limits count this router's requests alone. */
  reports?: Reports | undefined;
  emit(event: UsageEvent): void;
  /** Drops the text that the router holds for a tenant. */
  dropText(tenant: string): void;
  /** Has the other services drop a deleted tenant. It must not reject. */
  forget(tenant: string): Promise<void>;
};

/** The tenants that this router has served or heard of, kept in step with the directory. */
export class Tenancies {
  readonly #parts: TenanciesParts;
  readonly #byTenant = new Map<string, Tenancy>();
  readonly #stopListening: (() => void) | undefined;
  readonly #sharing: Sharing | undefined;
  #dial: number;

  constructor(parts: TenanciesParts) {
    this.#parts = parts;
    this.#dial = parts.routing.dial;
    this.#stopListening = parts.access?.listen((tenant, entry) => this.#follow(tenant, entry));
    this.#sharing =
      parts.reports &&
      new Sharing(parts.reports, parts.clock, {
        find: (tenant) => this.#byTenant.get(tenant),
        open: (tenant) => (parts.access?.admits(tenant) === false ? undefined : this.admit(tenant)),
      });
  }

  get dial(): number {
    return this.#dial;
  }

  /** Throws for a tenant that may not be served. */
  admit(tenant: string): Tenancy {
    const policy = this.#parts.access?.admit(tenant).policy ?? defaultPolicy;
    const known = this.#byTenant.get(tenant);
    if (known) return known;
    const { access, routing, clock, emit } = this.#parts;
    const recorded = () => access?.spentBy(tenant);
    const share = (change: Change, urgent: boolean): void => {
      this.#sharing?.note(tenant, change);
      if (urgent) this.report();
    };
    const tenancy = new Tenancy({ routing, clock, share, recorded, emit });
    tenancy.adopt(policy, this.#dial);
    this.#byTenant.set(tenant, tenancy);
    this.#sharing?.ask(tenant, tenancy);
    return tenancy;
  }

  /** Tells the other routers now what they would hear in a moment. */
  report(): void {
    this.#sharing?.hurry();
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
    this.#sharing?.close();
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
