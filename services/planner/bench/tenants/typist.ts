import { setTimeout as sleep } from "node:timers/promises";
import { type Shown, typeThrough } from "../type-through.ts";
import type { Random } from "../workload/random.ts";
import type { Cursor } from "../workload/stretch.ts";
import type { Connection } from "./server.ts";

/** `cold` is a document's first request. `served`: no tier refused it or was late. */
export type Wait = { wallMs: number; cold: boolean; served: boolean; large: boolean };

export type Pace = { pauseMs: number; random: Random };

const unserved = /^(large-)?(busy|unavailable|deadline|late|down|superseded)$/;

/**
 * Types in a new document, with a plugin's type-through cache. The pause after each keystroke varies by half
 * either way, so that requests meet the flood's passes at every point.
 */
export async function type(
  connection: Connection,
  { path, keystrokes }: { path: string; keystrokes: Cursor[] },
  { pauseMs, random }: Pace,
): Promise<Wait[]> {
  const waits: Wait[] = [];
  let shown: Shown | undefined;
  for (const cursor of keystrokes) {
    if (typeThrough(shown, cursor) === undefined) {
      const { text, wallMs, reason, calls } = await connection.complete({ ...cursor, path });
      const large = calls.some(({ tier }) => tier === "large");
      waits.push({ wallMs, cold: !shown, served: !unserved.test(reason), large });
      shown = { ...cursor, text };
    }
    await sleep(pauseMs / 2 + random(pauseMs + 1));
  }
  return waits;
}
