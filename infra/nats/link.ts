import { setTimeout as sleep } from "node:timers/promises";
import { connect, errors, type NatsConnection } from "@nats-io/transport-node";
import { connectionOptions, type Dialling, describeRefusal } from "./dialling.ts";
import { areSilent } from "./greeting.ts";
import { timing } from "./timing.ts";

export type LinkEvents = {
  /** A new connection, which has no subscriptions yet. The client keeps them when it only reconnects. */
  opened(connection: NatsConnection): void;
  changed(connected: boolean): void;
  say(message: string): void;
  complain(message: string): void;
};

const diagnosisMs = 2_000;

/** Keeps a connection to NATS for ever, and says once why it has none. */
export class Link {
  /** Set only while it is connected. */
  live: NatsConnection | undefined;
  problem: string | undefined = "Not connected to NATS yet.";
  readonly #dialling: Dialling;
  readonly #name: string;
  readonly #events: LinkEvents;
  readonly #closing = new AbortController();
  #connection: NatsConnection | undefined;
  #isDiagnosing = false;

  constructor(dialling: Dialling, name: string, events: LinkEvents) {
    this.#dialling = dialling;
    this.#name = name;
    this.#events = events;
    void this.#keep();
  }

  /** What was published is sent first, unless the server is too slow to take it. */
  async close(): Promise<void> {
    this.#closing.abort();
    const patience = (): Promise<void> => sleep(timing.pingMs, undefined, { ref: false });
    await Promise.race([this.live?.flush().catch(() => {}), this.live && patience()]);
    this.problem = "The connection to NATS was closed.";
    this.#setLive(undefined);
    await Promise.race([this.#connection?.close(), this.#connection && patience()]);
  }

  async #keep(): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      try {
        const connection = await connect(connectionOptions(this.#dialling, this.#name));
        if (signal.aborted) return await connection.close();
        await this.#follow(connection);
      } catch (error) {
        // A client certificate that is refused after the handshake looks like a timeout.
        if (error instanceof errors.TimeoutError) await this.#askWhy();
        else this.#refused(error);
      }
      await sleep(timing.redialMs, undefined, { signal }).catch(() => {});
    }
  }

  async #follow(connection: NatsConnection): Promise<void> {
    const statuses = connection.status();
    this.#connection = connection;
    this.#events.opened(connection);
    this.#setLive(connection);
    for await (const status of statuses) {
      if (status.type === "reconnect") this.#setLive(connection);
      else if (status.type === "disconnect" || status.type === "staleConnection") this.#lost();
      else if (status.type === "error" && this.live)
        this.#events.complain(`NATS reports: ${status.error.message}`);
    }
    this.#lost();
  }

  #setLive(connection: NatsConnection | undefined): void {
    if (this.live === connection) return;
    this.live = connection;
    if (connection) {
      this.problem = undefined;
      this.#events.say(`Connected to NATS at ${connection.getServer()}.`);
    }
    this.#events.changed(connection !== undefined);
  }

  #lost(): void {
    if (!this.live) return;
    this.#report("Lost the connection to NATS.");
    this.#setLive(undefined);
    if (!this.#isDiagnosing) void this.#diagnose();
  }

  async #diagnose(): Promise<void> {
    const { signal } = this.#closing;
    this.#isDiagnosing = true;
    while (!this.live && !signal.aborted) {
      await sleep(diagnosisMs, undefined, { signal }).catch(() => {});
      await this.#askWhy();
    }
    this.#isDiagnosing = false;
  }

  /** A client that reconnects by itself keeps its reasons for failing, so one that does not is tried. */
  async #askWhy(): Promise<void> {
    const { signal } = this.#closing;
    const isWanted = (): boolean => !signal.aborted && !this.live;
    while (isWanted() && (await areSilent(this.#dialling.servers, signal)))
      if (isWanted()) this.#refused(new errors.TimeoutError());
    if (!isWanted()) return;
    try {
      const trial = await connect({ ...connectionOptions(this.#dialling, this.#name), reconnect: false });
      await trial.close();
    } catch (error) {
      if (!this.live) this.#refused(error);
    }
  }

  #refused(error: unknown): void {
    this.#report(
      `Cannot connect to NATS at ${this.#dialling.servers.join(", ")}: ${describeRefusal(error)}.`,
    );
  }

  #report(problem: string): void {
    if (this.#closing.signal.aborted || problem === this.problem) return;
    this.problem = problem;
    this.#events.say(`${problem} Trying again.`);
  }
}
