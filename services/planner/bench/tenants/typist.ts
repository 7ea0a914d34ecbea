import { setTimeout as sleep } from "node:timers/promises";
import type { Tier } from "#proto/completion";
import type { Random } from "../workload/random.ts";
import type { Cursor } from "../workload/stretch.ts";
import type { Connection } from "./server.ts";

/** `cold` is a document's first request. `served`: the tier neither refused it nor was late. */
export type Wait = { wallMs: number; cold: boolean; served: boolean };

export type Stint = { path: string; keystrokes: Cursor[]; tier: Tier; pauseMs: number; random: Random };

const unserved = /^(large-)?(busy|unavailable|deadline|late|down|superseded)$/;

/**
 * Types in a new document. Naming the tier sends every keystroke to it, so that each condition asks for the same
 * work. The pauses vary by half either way, so that requests meet the flood's passes at every point.
 */
export async function type(
  connection: Connection,
  { path, keystrokes, tier, pauseMs, random }: Stint,
): Promise<Wait[]> {
  const waits: Wait[] = [];
  for (const cursor of keystrokes) {
    const { wallMs, reason, calls } = await connection.complete({
      ...cursor,
      path,
      lines: "one",
      overrides: { tier },
    });
    waits.push({ wallMs, cold: waits.length === 0, served: calls.length > 0 && !unserved.test(reason) });
    await sleep(pauseMs / 2 + random(pauseMs + 1));
  }
  return waits;
}
