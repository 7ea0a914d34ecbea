import { setTimeout as sleep } from "node:timers/promises";
import type { Contract } from "#proto/bus/contract";
import { Announcement, describeMisfit } from "#proto/bus/envelope";
import { subjects } from "#proto/bus/subjects";
import { Peer } from "./peer.ts";
import { timing } from "./timing.ts";
import type { Wire } from "./wire.ts";

/** The replicas of one service, from their announcements. */
export class Roster {
  /** Those that are absent too: a frozen replica still gets a broadcast when it thaws. */
  readonly peers = new Map<string, Peer>();
  hasSeenAny = false;
  readonly #wire: Wire;
  readonly #contract: Contract;
  readonly #listeners = new Set<() => void>();
  #told = "";
  /** For a moment after each connection, the replicas are still answering. */
  #discoveredMs = 0;

  /** `ping` asks a replica whether it is there. */
  constructor(wire: Wire, contract: Contract, ping: (peer: Peer) => void) {
    this.#wire = wire;
    this.#contract = contract;
    wire.listen(subjects.announce(contract.name), (body) => {
      const { data, error } = Announcement.safeParse(body);
      if (error) wire.complain(`Ignored an announcement of ${contract.name} (${describeMisfit(error)}).`);
      else if (data.state === "gone") this.remove(data.replica);
      else this.#hear(data);
    });
    wire.watch((connected) => (connected ? this.#discover() : this.remove(...this.peers.keys())));
    wire.pulse.on(() => this.#callTheRoll(ping));
    if (wire.link.live) this.#discover();
  }

  get isDiscovering(): boolean {
    return this.#wire.pulse.awakeMs < this.#discoveredMs && this.#wire.link.live !== undefined;
  }

  present(): Peer[] {
    return [...this.peers.values()].filter(({ silentMs }) => silentMs < timing.absentMs);
  }

  speaks({ announcement }: Peer): boolean {
    return announcement.versions.includes(this.#contract.version);
  }

  isReady(peer: Peer): boolean {
    return peer.announcement.state === "ready" && this.speaks(peer);
  }

  remove(...ids: string[]): void {
    for (const id of ids) this.peers.delete(id);
    this.#tell();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Waits only just after connecting, and then only until `isEnough`. */
  async discovered(isEnough: () => boolean = () => false): Promise<void> {
    while (this.isDiscovering && !isEnough()) await sleep(5);
  }

  #discover(): void {
    this.#wire.send(subjects.discover(this.#contract.name), {});
    this.#discoveredMs = this.#wire.pulse.awakeMs + timing.discoveryMs;
  }

  #hear(data: Announcement): void {
    const { name, version, facts } = this.#contract;
    const announcement = { ...data, facts: facts?.safeParse(data.facts).data };
    const peer = this.peers.get(data.replica) ?? new Peer(announcement, this.#wire.pulse);
    peer.announcement = announcement;
    peer.hear(data.load);
    this.peers.set(peer.id, peer);
    this.hasSeenAny = true;
    if (!this.speaks(peer))
      this.#wire.complain(
        `${peer.id} gets no calls: it speaks version ${data.versions} of ${name}, not ${version}.`,
      );
    this.#tell();
  }

  #callTheRoll(ping: (peer: Peer) => void): void {
    const { awakeMs } = this.#wire.pulse;
    for (const peer of this.peers.values()) {
      if (peer.silentMs < timing.overdueMs) continue;
      if (peer.silentMs > timing.forgetMs) this.peers.delete(peer.id);
      else if (awakeMs - peer.pingedMs >= timing.heartbeatMs) {
        peer.pingedMs = awakeMs;
        ping(peer);
      }
      this.#tell();
    }
  }

  #tell(): void {
    const now = this.present()
      .map((peer) => `${peer.id} ${this.isReady(peer)}`)
      .join();
    if (now === this.#told) return;
    this.#told = now;
    for (const listener of [...this.#listeners]) queueMicrotask(listener);
  }
}
