import type { Spending } from "#proto/directory";
import { askStore } from "../patience.ts";
import type { Source } from "./follower.ts";

const readMs = 10_000;

/** What the ledger last said of the tenants that have a budget. */
export class SpendingCopy {
  readonly #source: Source;
  readonly #budgeted = new Set<string>();
  #byTenant: Map<string, Spending> | undefined;
  #failing = false;

  constructor(source: Source) {
    this.#source = source;
  }

  watch(tenant: string, hasBudget: boolean): void {
    if (hasBudget) this.#budgeted.add(tenant);
    else this.#budgeted.delete(tenant);
  }

  of(tenant: string): Spending | "unread" | undefined {
    return this.#byTenant ? this.#byTenant.get(tenant) : "unread";
  }

  async read(): Promise<void> {
    if (this.#budgeted.size === 0) return;
    const { directory, lenders, clock, signal, say } = this.#source;
    if (!this.#byTenant && lenders) this.#keep(await lenders.spending(signal));
    const reply = await askStore({ clock, ms: readMs, signal }, (until) => directory.spending({}, until));
    if ("value" in reply) this.#keep(reply.value);
    else if (!this.#failing && !signal.aborted)
      say(`Cannot read what tenants have spent, and will keep trying: ${reply.problem}.`);
    this.#failing = "problem" in reply;
  }

  lend(): Spending[] | undefined {
    return this.#byTenant && [...this.#byTenant.values()];
  }

  #keep(figures: Spending[] | undefined): void {
    if (figures) this.#byTenant = new Map(figures.map((each) => [each.tenant, each]));
  }
}
