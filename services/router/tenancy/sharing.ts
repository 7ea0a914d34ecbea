import type { Clock } from "#proto/clock";
import type { DialStep, Reports, TenantReport } from "#proto/limiting";
import { seatLeaseMs } from "./limiter.ts";
import type { Tenancy } from "./tenancy.ts";

/** What a tenancy has just done. */
export type Change = Partial<Pick<TenantReport, "admitted" | "calls" | "tokens">> & { step?: DialStep };

export type Roll = {
  find(tenant: string): Tenancy | undefined;
  /** Undefined for a tenant that may not be served. */
  open(tenant: string): Tenancy | undefined;
};

/** A quiet router reports at once. A busy one gathers for this long, which is the overshoot's window. */
export const gatherMs = 10;
/** How many reports may follow each other with no pause. */
const burst = 16;
const renewalMs = seatLeaseMs / 4;
/** Later answers are to other routers' questions, and could count something twice. */
const answerMs = 2000;

/**
 * Keeps each tenant's limits, budget and dial in step with the other routers'. Every router holds the whole count,
 * and repeats on it what the others report: no share of a limit belongs to a router, so none is lost with one.
 */
export class Sharing {
  readonly #reports: Reports;
  readonly #clock: Clock;
  readonly #roll: Roll;
  readonly #unsent = new Map<string, TenantReport>();
  readonly #owed = new Set<string>();
  readonly #seated = new Set<string>();
  readonly #askedAtMs = new WeakMap<Tenancy, number>();
  readonly #stopListening: () => void;
  #freeAtMs = Number.NEGATIVE_INFINITY;
  #cancelTimer: (() => void) | undefined;
  #cancelRenewal: (() => void) | undefined;
  #hurried = false;

  constructor(reports: Reports, clock: Clock, roll: Roll) {
    this.#reports = reports;
    this.#clock = clock;
    this.#roll = roll;
    this.#stopListening = reports.listen((router, tenants) => {
      for (const report of tenants) this.#hear(router, report);
    });
  }

  ask(tenant: string, tenancy: Tenancy): void {
    this.#askedAtMs.set(tenancy, this.#clock.now());
    this.#reportOn(tenant).asks = true;
    this.hurry();
  }

  note(tenant: string, { admitted = 0, calls = 0, tokens = 0, step }: Change): void {
    const report = this.#reportOn(tenant);
    report.admitted += admitted;
    report.calls += calls;
    report.tokens += tokens;
    if (step !== undefined) report.dial.push(step);
  }

  /** Sends what there is without gathering, unless many reports have just gone. */
  hurry(): void {
    if (this.#hurried || this.#unsent.size === 0 || this.#freeAtMs > this.#clock.now()) return;
    this.#hurried = true;
    queueMicrotask(() => this.#send());
  }

  close(): void {
    this.#stopListening();
    this.#send();
    this.#cancelRenewal?.();
  }

  #reportOn(tenant: string): TenantReport {
    const report = this.#unsent.get(tenant) ?? {
      tenant,
      admitted: 0,
      seats: 0,
      calls: 0,
      tokens: 0,
      dial: [],
    };
    this.#unsent.set(tenant, report);
    this.#cancelTimer ??= this.#clock.after(gatherMs, async () => this.#send());
    return report;
  }

  #send(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#hurried = false;
    if (this.#unsent.size === 0) return;
    for (const [tenant, report] of this.#unsent) {
      const tenancy = this.#roll.find(tenant);
      report.seats = tenancy?.limiter.seats ?? 0;
      if (this.#owed.delete(tenant)) report.standing = tenancy?.standing();
      if (report.seats > 0) this.#seated.add(tenant);
      else this.#seated.delete(tenant);
    }
    const tenants = [...this.#unsent.values()];
    this.#unsent.clear();
    const nowMs = this.#clock.now();
    this.#freeAtMs = Math.min(nowMs, Math.max(this.#freeAtMs, nowMs - burst * gatherMs)) + gatherMs;
    this.#reports.send(tenants);
    if (this.#seated.size > 0)
      this.#cancelRenewal ??= this.#clock.after(renewalMs, async () => this.#renew());
  }

  #renew(): void {
    this.#cancelRenewal = undefined;
    for (const tenant of this.#seated) this.#reportOn(tenant);
  }

  #hear(router: string, report: TenantReport): void {
    const { tenant, asks, standing } = report;
    const known = this.#roll.find(tenant);
    const tenancy = known ?? this.#roll.open(tenant);
    if (!tenancy) return;
    tenancy.hear(router, report);
    const askedAtMs = this.#askedAtMs.get(tenancy) ?? Number.NEGATIVE_INFINITY;
    if (standing && this.#clock.now() - askedAtMs < answerMs) tenancy.adoptStanding(standing);
    if (!asks || !known) return;
    this.#owed.add(tenant);
    this.#reportOn(tenant);
    this.hurry();
  }
}
