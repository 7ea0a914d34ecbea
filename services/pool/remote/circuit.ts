import { setTimeout as sleep } from "node:timers/promises";
import { TandemError } from "#proto/errors";
import { RemoteFault } from "./engine.ts";

export type Watched = { heartbeat(thorough: boolean, signal: AbortSignal): Promise<void> };

export type CircuitOptions<Session> = {
  /** Verifies the server from scratch, with no user's request: it may have come back as another. */
  connect(signal: AbortSignal): Promise<Session>;
  onOpen(problem: string): void;
  onRecovery(): void;
  pace?: Pace | undefined;
};

/** A server that is absent is cheap to ask again. One that is wrong costs a verification, or a download. */
const usualPace = { heartbeatMs: 2000, firstRetryMs: 250, absentRetryMs: 2000, wrongRetryMs: 30_000 };
export type Pace = typeof usualPace;
const faultsToOpen = 3;

/** A circuit breaker. While it is open there is no session, so requests are refused at once. */
export class Circuit<Session extends Watched> {
  session: Session | undefined;
  /** Why it is open. Undefined during the first try. */
  problem: string | undefined;
  /** Resolves once the first try has ended, either way. */
  readonly settled: Promise<void>;
  readonly #options: CircuitOptions<Session>;
  readonly #closing = new AbortController();
  readonly #running: Promise<void>;
  /** Ends the watch over the present session. */
  #watch = new AbortController();
  #faults = 0;
  #suspected = false;

  constructor(options: CircuitOptions<Session>) {
    this.#options = options;
    const first = this.#connect();
    this.settled = first.then(() => {});
    this.#running = this.#run(first);
  }

  /** What became of a request. `silent`: its deadline passed with no word from the server, which may only be slow. */
  record(session: Session, outcome: "answered" | "silent" | RemoteFault): void {
    if (session !== this.session) return;
    if (outcome === "answered") this.#faults = 0;
    else if (outcome === "silent" || outcome.kind === "busy") this.#suspected = true;
    else if (outcome.kind === "changed") this.#open(outcome);
    else if (outcome.kind === "failing" && ++this.#faults >= faultsToOpen) this.#open(outcome);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#watch.abort();
    await this.#running;
    this.session = undefined;
  }

  async #run(first: Promise<unknown>): Promise<void> {
    const { signal } = this.#closing;
    const { heartbeatMs, firstRetryMs, absentRetryMs, wrongRetryMs } = this.#options.pace ?? usualPace;
    let failure = await first;
    for (let waitMs = 0; !signal.aborted; ) {
      if (this.session) {
        await this.#watchOver(this.session, heartbeatMs);
        waitMs = 0;
      }
      const wrong = failure !== undefined && !(failure instanceof RemoteFault && failure.kind !== "refused");
      waitMs = Math.min(2 * waitMs || firstRetryMs, wrong ? wrongRetryMs : absentRetryMs);
      await sleep(waitMs, undefined, { signal }).catch(() => {});
      if (!signal.aborted) failure = await this.#connect();
    }
  }

  /** Resolves with the failure, if there is one. */
  async #connect(): Promise<unknown> {
    try {
      this.session = await this.#options.connect(this.#closing.signal);
    } catch (error) {
      this.#open(error);
      return error;
    }
    this.#watch = new AbortController();
    this.#faults = 0;
    this.#suspected = false;
    if (this.problem !== undefined) this.#options.onRecovery();
    this.problem = undefined;
    return undefined;
  }

  async #watchOver(session: Session, everyMs: number): Promise<void> {
    const { signal } = this.#watch;
    try {
      for (;;) {
        await sleep(everyMs, undefined, { signal });
        const thorough = this.#suspected;
        this.#suspected = false;
        await session.heartbeat(thorough, signal);
      }
    } catch (error) {
      if (!signal.aborted) this.#open(error);
    }
  }

  #open(error: unknown): void {
    if (this.#closing.signal.aborted) return;
    const problem = error instanceof TandemError ? error.message : `Unexpected ${(error as Error).name}.`;
    this.session = undefined;
    this.#watch.abort();
    if (problem !== this.problem) this.#options.onOpen(problem);
    this.problem = problem;
  }
}
