import type { Announcement } from "#proto/bus/envelope";
import type { Pulse } from "./pulse.ts";
import { timing } from "./timing.ts";

/** What one caller knows of one replica. */
export class Peer {
  readonly id: string;
  announcement: Announcement;
  /** This caller's calls there. */
  ownLoad = 0;
  /** When it was last asked whether it is there. */
  pingedMs = 0;
  readonly #pulse: Pulse;
  #othersLoad = 0;
  #heardMs: number;
  #owesSinceMs: number | undefined;

  constructor(announcement: Announcement, pulse: Pulse) {
    this.id = announcement.replica;
    this.announcement = announcement;
    this.#pulse = pulse;
    this.#heardMs = pulse.awakeMs;
  }

  /** Others' calls as last reported, and this caller's as they are now, so that a burst is seen at once. */
  get load(): number {
    return this.#othersLoad + this.ownLoad;
  }

  get capacity(): number {
    return this.announcement.capacity;
  }

  get silentMs(): number {
    return this.#pulse.awakeMs - this.#heardMs;
  }

  /** Slow work is no cause: a replica answers probes while it works. */
  get suspect(): boolean {
    return this.#owesSinceMs !== undefined && this.#pulse.awakeMs - this.#owesSinceMs > timing.suspectMs;
  }

  /** Something was sent that it answers at once. The debt outlasts the call, which the next keystroke may cancel. */
  expectAnswer(): void {
    this.#owesSinceMs ??= this.#pulse.awakeMs;
  }

  hear(load: number | undefined): void {
    this.#heardMs = this.#pulse.awakeMs;
    this.#owesSinceMs = undefined;
    if (load !== undefined) this.#othersLoad = Math.max(0, load - this.ownLoad);
  }
}
