import { setTimeout as sleep } from "node:timers/promises";
import { type Fault, isWhole } from "./faults.ts";
import type { Rig } from "./rig.ts";
import { type Exchange, type Traffic, wasServed } from "./traffic.ts";

export type Outcome = {
  startMs: number;
  /** Sent from just before the fault until all was whole again. */
  exchanges: Exchange[];
  /** Of those sent and answered while it lasted, how many a model answered. */
  servedMeanwhile: number;
  /** From starting the stopped part again, so its own start-up is included. */
  recoveryMs: number;
};

const lastsMs = 3000;
/** Only so that a cluster which never recovers ends the drill. */
const patienceMs = 90_000;

async function awaitRecovery(rig: Rig, { name, isOver }: Fault): Promise<void> {
  let problem: unknown;
  for (const startMs = performance.now(); performance.now() - startMs < patienceMs; await sleep(100)) {
    try {
      if ((!isOver || (await isOver())) && (await isWhole(rig))) return;
    } catch (error) {
      problem = error;
    }
  }
  throw new Error(`The cluster did not recover from ${name}.`, { cause: problem });
}

/** Causes one fault under load, lets it last, mends it, and waits until the cluster is whole. */
export async function runFault(rig: Rig, traffic: Traffic, fault: Fault): Promise<Outcome> {
  const first = traffic.exchanges.length;
  await fault.cause();
  const startMs = performance.now();
  await sleep(lastsMs);
  const mendMs = performance.now();
  await fault.mend();
  await awaitRecovery(rig, fault);
  const recoveryMs = performance.now() - mendMs;
  const exchanges = traffic.exchanges.slice(first);
  const meanwhile = exchanges.filter(({ sentMs, endMs }) => sentMs > startMs && endMs < mendMs);
  return { startMs, exchanges, servedMeanwhile: meanwhile.filter(wasServed).length, recoveryMs };
}
