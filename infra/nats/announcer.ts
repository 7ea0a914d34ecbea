import type { Contract } from "#proto/bus/contract";
import type { Announcement } from "#proto/bus/envelope";
import { subjects } from "#proto/bus/subjects";
import type { Bus } from "./bus.ts";
import { timing } from "./timing.ts";

/** `capacity` is how many calls the replica works on at once. */
export type Standing<Facts> = { ready: boolean; facts?: Facts | undefined; capacity?: number | undefined };

export type Announcer = {
  /** Asks the service now, instead of at the next look. */
  refresh(): Promise<void>;
  /** After `gone` it says no more. */
  depart(state: "leaving" | "gone"): void;
};

const defaultCapacity = 4;

/** Tells callers how a replica stands: on a change, when one of them asks, and by heartbeat. */
export function startAnnouncer(
  { wire, replica }: Bus,
  contract: Contract,
  source: { standing(): Standing<unknown> | Promise<Standing<unknown>>; load(): number },
): Announcer {
  const fixed = { replica, versions: [contract.version], methods: Object.keys(contract.methods) };
  let standing: Standing<unknown> = { ready: false };
  let departure: "leaving" | "gone" | undefined;
  let last = { standing: "", load: 0, atMs: 0 };
  let lookedMs = 0;
  let isLooking = false;

  function announce(): void {
    const { ready, facts, capacity = defaultCapacity } = standing;
    const state = departure ?? (ready ? "ready" : "unready");
    const announcement: Announcement = { ...fixed, state, load: source.load(), capacity, facts };
    last = { standing: JSON.stringify(standing), load: announcement.load, atMs: performance.now() };
    wire.send(subjects.announce(contract.name), announcement);
  }

  /** Under the capacity, no caller's choice depends on the load. */
  function loadMatters(): boolean {
    const load = source.load();
    return load !== last.load && Math.max(load, last.load) >= (standing.capacity ?? defaultCapacity);
  }

  async function refresh(): Promise<void> {
    isLooking = true;
    lookedMs = performance.now();
    try {
      standing = await source.standing();
    } catch (error) {
      standing = { ready: false };
      wire.complain(`Cannot tell whether ${contract.name} is ready: ${(error as Error).message}`);
    }
    isLooking = false;
    if (departure !== "gone" && (JSON.stringify(standing) !== last.standing || loadMatters())) announce();
  }

  const endings = [
    wire.listen(subjects.discover(contract.name), announce),
    wire.watch((connected) => connected && announce()),
    wire.pulse.on(() => {
      const nowMs = performance.now();
      if (!isLooking && nowMs - lookedMs >= timing.lookMs) void refresh();
      if (nowMs - last.atMs >= timing.heartbeatMs) announce();
    }),
  ];
  void refresh();

  return {
    refresh,
    depart(state) {
      departure = state;
      announce();
      if (state === "gone") for (const end of endings) end();
    },
  };
}
