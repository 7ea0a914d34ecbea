import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { limits } from "#proto/limits";
import type { Outcome, Sender } from "./sender.ts";
import type { Shape, Team } from "./team.ts";

/** Both times count from the scheduled arrival. */
export type Sample = { developer: number; lagMs: number; latencyMs: number; outcome: Outcome };

export type Rig = {
  team: Team;
  sender: Pick<Sender, "send">;
  shape: Shape;
  signal?: AbortSignal | undefined;
  clock?: { now(): number; sleep(ms: number): Promise<unknown> };
};

/** A generator that has fallen behind must still read its replies. */
const mostInARow = 32;

/** Sends a request at each time, whatever has become of the earlier ones, and waits for them all. */
export async function offer(rig: Rig, timesMs: readonly number[], perSecond: number): Promise<Sample[]> {
  const { team, sender, shape, signal } = rig;
  const { clock = { now: () => performance.now(), sleep: (ms) => sleep(ms, undefined, { signal }) } } = rig;
  const regulars = team.regulars(perSecond);
  const samples: Promise<Sample>[] = [];
  const startMs = clock.now();
  for (const offsetMs of timesMs) {
    const dueMs = startMs + offsetMs;
    if (samples.length % mostInARow === mostInARow - 1) await setImmediate();
    while (clock.now() < dueMs) await clock.sleep(dueMs - clock.now());
    signal?.throwIfAborted();
    const developer = team.next(regulars, dueMs);
    const lagMs = clock.now() - dueMs;
    developer.typedAtMs = dueMs;
    developer.waiting++;
    samples.push(
      sender.send(developer, shape).then((outcome) => {
        developer.waiting--;
        return { developer: developer.number, lagMs, latencyMs: clock.now() - dueMs, outcome };
      }),
    );
  }
  return Promise.all(samples);
}

/**
 * A keystroke from each regular in turn, with time enough to finish, so that a step does not start with every
 * document cold. Returns each one's outcome and time.
 */
export async function warmUp(rig: Rig, perSecond: number): Promise<{ outcome: Outcome; ms: number }[]> {
  const results = [];
  for (const developer of rig.team.regulars(perSecond)) {
    rig.signal?.throwIfAborted();
    const startMs = performance.now();
    const outcome = await rig.sender.send(developer, { ...rig.shape, deadlineMs: limits.maxDeadlineMs });
    results.push({ outcome, ms: performance.now() - startMs });
  }
  return results;
}
