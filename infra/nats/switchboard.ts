import type { Msg } from "@nats-io/transport-node";
import type { Contract } from "#proto/bus/contract";
import { describeMisfit, type Order, Reply } from "#proto/bus/envelope";
import { subjects } from "#proto/bus/subjects";
import { Attempt, type Outcome, type Terms } from "./attempt.ts";
import type { Bus } from "./bus.ts";
import type { Peer } from "./peer.ts";
import { Roster } from "./roster.ts";

const noResponders = 503;
const pingMark = "ping-";
/** Across all switchboards, since one process may reach a service twice. */
let lastCall = 0;

/** Sends attempts to the replicas of one service, and hands each reply to the attempt that waits for it. */
export class Switchboard {
  readonly roster: Roster;
  readonly #bus: Bus;
  readonly #contract: Contract;
  /** Followed by a call's number, it is that call's reply subject. */
  readonly #inbox: string;
  readonly #attempts = new Map<string, Attempt>();

  constructor(bus: Bus, contract: Contract) {
    const { wire, replica } = bus;
    this.#bus = bus;
    this.#contract = contract;
    this.#inbox = subjects.reply({ role: wire.role, replica }, contract.name, "");
    wire.listen(`${this.#inbox}*`, (body, message) => this.#receive(body, message));
    this.roster = new Roster(wire, contract, (peer) => {
      peer.expectAnswer();
      this.#send(peer, pingMark + peer.id, { kind: "probe" });
    });
    wire.pulse.on(() => {
      for (const attempt of this.#attempts.values()) attempt.check();
    });
    wire.watch((connected) => {
      if (connected) return;
      for (const attempt of this.#attempts.values())
        attempt.miss("disconnected", "Lost the connection to NATS.");
    });
  }

  attempt(
    peer: Peer,
    { method, request, headers }: { method: string; request: unknown; headers: Record<string, string> },
    terms: Terms,
  ): Promise<Outcome> {
    return new Promise((resolve) => {
      const id = (++lastCall).toString(36);
      const deadlineMs = Math.max(0, terms.dueMs - performance.now());
      const order: Order = { kind: "call", version: this.#contract.version, method, deadlineMs, request };
      if (!this.#send(peer, id, order, headers))
        return resolve({ kind: "missed", reason: "disconnected", message: "Lost the connection to NATS." });
      const settle = (outcome: Outcome): void => {
        this.#attempts.delete(id);
        resolve(outcome);
      };
      const send = (next: Order): void => void this.#send(peer, id, next);
      this.#attempts.set(id, new Attempt({ peer, pulse: this.#bus.wire.pulse, send, settle }, terms));
    });
  }

  #send(peer: Peer, id: string, order: Order, headers?: Record<string, string>): boolean {
    const subject = subjects.call(this.#contract.name, peer.id);
    return this.#bus.wire.send(subject, order, { reply: this.#inbox + id, headers });
  }

  #receive(body: unknown, message: Msg): void {
    const id = message.subject.slice(this.#inbox.length);
    const attempt = this.#attempts.get(id);
    const peer = id.startsWith(pingMark) ? this.roster.peers.get(id.slice(pingMark.length)) : attempt?.peer;
    if (!peer) return;
    if (body === undefined && message.headers?.code === noResponders) {
      this.roster.remove(peer.id);
      for (const each of this.#attempts.values()) if (each.peer === peer) each.unanswered();
      return;
    }
    const { data: reply, error } = Reply.safeParse(body);
    if (reply && attempt) attempt.receive(reply);
    else peer.hear(reply?.load);
    // It may be a newer kind of notice. If it was the last reply, the next probe finds the call lost.
    if (error) this.#bus.wire.complain(`Ignored a reply from ${peer.id} (${describeMisfit(error)}).`);
  }
}
