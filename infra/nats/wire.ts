import type { Msg, NatsConnection, Subscription } from "@nats-io/transport-node";
import { LRUCache } from "lru-cache";
import type { RoleName } from "#proto/bus/subjects";
import type { Dialling } from "./dialling.ts";
import { Link } from "./link.ts";
import { createJoiner, type Extras, readJson, sendInParts } from "./parts.ts";
import { Pulse } from "./pulse.ts";

type Listening = { subject: string; receive(message: Msg): void; subscription?: Subscription };

/** JSON on subjects, over a link that comes and goes. Topics and calls are built on it. */
export class Wire {
  readonly role: RoleName;
  readonly pulse = new Pulse();
  readonly link: Link;
  readonly #say: (message: string) => void;
  readonly #listenings = new Set<Listening>();
  readonly #watchers = new Set<(connected: boolean) => void>();
  readonly #complaints = new LRUCache<string, true>({ max: 100, ttl: 60_000 });
  #connection: NatsConnection | undefined;

  constructor(dialling: Dialling, name: string, say: (message: string) => void) {
    this.role = dialling.role;
    this.#say = say;
    this.link = new Link(dialling, name, {
      say,
      complain: (message) => this.complain(message),
      opened: (connection) => {
        this.#connection = connection;
        for (const listening of this.#listenings) this.#attach(listening);
      },
      changed: (connected) => {
        for (const watcher of [...this.#watchers]) this.#guard(() => watcher(connected));
      },
    });
  }

  /** False when there is no connection: nothing is kept for later. */
  send(subject: string, body: unknown, extras: Extras = {}): boolean {
    const { live } = this.link;
    if (!live || live.isClosed()) return false;
    sendInParts(live, subject, body, extras);
    return true;
  }

  /** It lasts across connections, until the returned function is called. */
  listen(subject: string, listener: (body: unknown, message: Msg) => void): () => void {
    const join = createJoiner();
    const receive = (message: Msg): void => {
      const bytes = join(message);
      if (bytes) listener(bytes.length > 0 ? readJson(bytes) : undefined, message);
    };
    const listening: Listening = { subject, receive };
    this.#listenings.add(listening);
    this.#attach(listening);
    return () => {
      this.#listenings.delete(listening);
      listening.subscription?.unsubscribe();
    };
  }

  watch(watcher: (connected: boolean) => void): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  /** Resolves once the server has what was sent, and everything that it held for this process has been read. */
  flush(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        unwatch();
        resolve();
      };
      const unwatch = this.watch(done);
      (this.link.live?.flush() ?? Promise.resolve()).then(done, done);
    });
  }

  /** For what a peer may cause many times a second: each sentence is logged once a minute. */
  complain(message: string): void {
    if (this.#complaints.has(message)) return;
    this.#complaints.set(message, true);
    this.#say(message);
  }

  #attach(listening: Listening): void {
    if (!this.#connection || this.#connection.isClosed()) return;
    listening.subscription = this.#connection.subscribe(listening.subject, {
      callback: (error, message) => void (error || this.#guard(() => listening.receive(message))),
    });
  }

  /** An exception would end the client's reading for good. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.complain(`Handling a message from NATS failed: ${(error as Error).message}`);
    }
  }
}
