import type { MsgHdrs } from "@nats-io/transport-node";
import { context } from "@opentelemetry/api";
import { type Reply, writeFailure } from "#proto/bus/envelope";
import { TandemError } from "#proto/errors";
import type { Bus } from "./bus.ts";
import { type Callee, endSpan, startServerSpan } from "./telemetry.ts";
import { timing } from "./timing.ts";

export type Assignment = {
  callee: Callee;
  headers: MsgHdrs | undefined;
  work(signal: AbortSignal, leftMs: number): Promise<unknown>;
  /** Sends the last reply, or throws if that is too large. */
  finish(reply: Reply): void;
};

/** A call at the replica, from its arrival to its last reply. */
export class ServedCall {
  readonly #bus: Bus;
  readonly #assignment: Assignment;
  readonly #stop = new AbortController();
  /** Undefined until it starts. */
  #dueMs: number | undefined;
  #heardMs: number;
  #abortedMs = Number.POSITIVE_INFINITY;
  #isFinished = false;

  constructor(bus: Bus, assignment: Assignment) {
    this.#bus = bus;
    this.#assignment = assignment;
    this.#heardMs = bus.wire.pulse.awakeMs;
  }

  start(leftMs: number): void {
    if (this.#dueMs !== undefined) return;
    this.#dueMs = performance.now() + leftMs;
    void this.#run(leftMs);
  }

  hearCaller(): void {
    this.#heardMs = this.#bus.wire.pulse.awakeMs;
  }

  abort(): void {
    this.#abortedMs = Math.min(this.#abortedMs, this.#bus.wire.pulse.awakeMs);
    if (this.#dueMs === undefined) this.#finish({ kind: "aborted" });
    else this.#stop.abort();
  }

  check(): void {
    const { awakeMs } = this.#bus.wire.pulse;
    const isLate = this.#dueMs !== undefined && performance.now() > this.#dueMs + timing.overrunMs;
    if (awakeMs - this.#abortedMs > timing.abandonMs) this.#finish({ kind: "aborted" });
    else if (isLate || awakeMs - this.#heardMs > timing.leaseMs) this.abort();
  }

  #finish(reply: Reply): void {
    if (this.#isFinished) return;
    this.#assignment.finish(reply);
    this.#isFinished = true;
  }

  async #run(leftMs: number): Promise<void> {
    const { callee, headers, work } = this.#assignment;
    const { signal } = this.#stop;
    const { span, within } = startServerSpan(callee, this.#bus.replica, headers);
    try {
      this.#finish({ kind: "result", result: await context.with(within, work, undefined, signal, leftMs) });
      endSpan(span);
    } catch (error) {
      const isExpected = error instanceof TandemError;
      if (signal.aborted && !isExpected) {
        this.#finish({ kind: "aborted" });
        return endSpan(span);
      }
      // The stack does not cross the bus. Its first line is the message, which does, and may quote someone's code.
      const frames = error instanceof Error ? error.stack?.match(/^ +at .*/gm)?.join("\n") : "";
      if (!isExpected) this.#bus.wire.complain(`${callee.service}/${callee.method} failed:\n${frames}`);
      const failure = writeFailure(error);
      this.#finish({ kind: "failed", error: { ...failure, message: failure.message.slice(0, 10_000) } });
      endSpan(span, failure.code ?? "internal");
    }
  }
}
