import type { LoadStep } from "#proto/capacity";
import { seededRandom } from "#services/planner/bench/workload/random";
import { steadyArrivals } from "#services/planner/load/arrivals";
import { offer, type Rig, type Sample, warmUp } from "#services/planner/load/offer";
import { scoreStep } from "#services/planner/load/score";
import { createSender } from "#services/planner/load/sender";
import { type Shape, Team } from "#services/planner/load/team";
import type { Options } from "./part.ts";
import type { Stage } from "./stage.ts";

export type Typists = {
  /** One keystroke from each of those who will type at this rate. Resolves with how many were answered. */
  warm(perSecond: number): Promise<number>;
  /** Shares of the rate, for a few seconds each, while the roles' code is being compiled. */
  runUp(perSecond: number): Promise<Sample[]>;
  type(perSecond: number, seconds: number, shape?: Shape): Promise<Sample[]>;
};

const runUpShares = [0.1, 0.25, 0.5];
const runUpSeconds = 5;

export const score = (samples: Sample[], seconds: number, latencyMs: number): LoadStep =>
  scoreStep(samples, seconds, { latencyMs, share: 0.99 });

/** Developers whose keystrokes arrive independently, at a constant mean rate. */
export async function withTypists<T>(
  { scripts, signal }: Options,
  { keys, routerUrls }: Stage,
  use: (typists: Typists) => Promise<T>,
): Promise<T> {
  const sender = createSender(routerUrls);
  const rig: Rig = { team: new Team(keys, scripts), sender, shape: {}, signal };
  const random = seededRandom(1, "arrivals");
  const type: Typists["type"] = (perSecond, seconds, shape = {}) =>
    offer({ ...rig, shape }, steadyArrivals(perSecond, seconds, random), perSecond);
  async function runUp(perSecond: number): Promise<Sample[]> {
    const steps: Sample[][] = [];
    for (const share of runUpShares) steps.push(await type(share * perSecond, runUpSeconds));
    return steps.flat();
  }
  const warm: Typists["warm"] = async (perSecond) =>
    (await warmUp(rig, perSecond)).filter(({ outcome }) => "reply" in outcome).length;
  try {
    return await use({ warm, runUp, type });
  } finally {
    sender.close();
  }
}
