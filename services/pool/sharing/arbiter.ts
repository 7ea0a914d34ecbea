import { RecentUse } from "../fairness/recent-use.ts";
import { type Bid, signOfLifeMs, type ToArbiter, type ToSeat } from "./messages.ts";

export type Membership = { receive(message: ToArbiter): void; leave(): void };

type Member = { send(message: ToSeat): void; cpuMs: number };

/**
 * Passes the one turn on the cores between the tiers' processes. It lives in the server, which sees each of
 * them die. When to give way is the holder's decision, so an uncontested pass costs no message.
 */
export class Arbiter {
  readonly #waiting = new Map<Member, Bid>();
  #use: RecentUse | undefined;
  #holder: Member | undefined;
  #watchdog: NodeJS.Timeout | undefined;
  #cpuMs = 0;

  join(send: Member["send"]): Membership {
    const member: Member = { send, cpuMs: 0 };
    return {
      receive: (message) => this.#receive(member, message),
      leave: () => {
        this.#waiting.delete(member);
        if (this.#holder === member) this.#passOn();
        else if (this.#waiting.size === 0) this.#stopWatching();
      },
    };
  }

  #receive(member: Member, message: ToArbiter): void {
    if (message.kind === "end-turn") {
      this.#cpuMs += message.cpuMs - member.cpuMs;
      member.cpuMs = message.cpuMs;
      this.#use = new RecentUse(() => performance.now());
      this.#use.merge(message.use);
    }
    if (member === this.#holder) {
      if (message.kind === "end-turn") this.#passOn();
      else if (this.#watchdog) this.#watch();
    } else if (message.kind === "want-turn") {
      this.#waiting.set(member, { rank: message.rank, tenant: message.tenant });
      if (this.#holder) this.#ask();
      else this.#passOn();
    }
  }

  #passOn(): void {
    this.#stopWatching();
    const [next] = [...this.#waiting].sort(([, a], [, b]) => a.rank - b.rank)[0] ?? [];
    this.#holder = next;
    if (!next) return;
    this.#waiting.delete(next);
    next.send({
      kind: "turn-given",
      othersCpuMs: this.#cpuMs - next.cpuMs,
      use: this.#use?.toRecords() ?? [],
    });
    if (this.#waiting.size > 0) this.#ask();
  }

  #ask(): void {
    const [bid] = [...this.#waiting.values()].sort((a, b) => a.rank - b.rank);
    if (bid) this.#holder?.send({ kind: "turn-wanted", ...bid });
    if (!this.#watchdog) this.#watch();
  }

  /** A holder that has been stopped, or has hung, computes nothing that the other could disturb. */
  #watch(): void {
    this.#stopWatching();
    // If it was this process that stalled, the holder's signs are waiting to be read.
    const watchdog = setTimeout(() => {
      setImmediate(() => {
        if (this.#watchdog !== watchdog) return;
        this.#holder?.send({ kind: "turn-lost" });
        this.#passOn();
      });
    }, signOfLifeMs.overdue);
    this.#watchdog = watchdog;
  }

  #stopWatching(): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
  }
}
