import { afterEach, beforeEach, vi } from "vitest";
import { Arbiter } from "../sharing/arbiter.ts";
import { Seat } from "../sharing/seat.ts";
import { scriptedPool } from "./scripted-engine.ts";

export function useVirtualTime() {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
}

export const sleep = (ms, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", resolve);
  });

/** Moves the clock from timer to timer until the work is done. */
export async function finish(work) {
  let done = false;
  const settled = work.finally(() => (done = true));
  settled.catch(() => {});
  while (!done) await vi.advanceTimersToNextTimerAsync();
  return settled;
}

/** A scripted pool whose passes take their time on the virtual clock, and can be cut short. */
export const timedPool = (script = {}, options = {}) =>
  finish(
    scriptedPool({ slots: 4, msPerToken: 3, spend: sleep, ...script }, { now: () => Date.now(), ...options }),
  );

/** Two tiers that take turns, with a millisecond for each message. */
export async function timedTiers() {
  const arbiter = new Arbiter();
  const open = (tier, msPerToken) => {
    const membership = arbiter.join((message) => setTimeout(() => cores.receive(message), 1));
    const clock = { wallMs: () => Date.now(), ownMs: () => 0 };
    const cores = new Seat(tier, (message) => setTimeout(() => membership.receive(message), 1), clock);
    return timedPool({ msPerToken }, { tier, cores, promptTokens: 512 });
  };
  return { small: await open("small", 3), large: await open("large", 8) };
}
