import type { Generated, GenerateRequest, Pool, TierStatus } from "#proto/pool";
import { fileOf } from "../attempt.ts";
import type { Stretch } from "../case.ts";
import type { SpeedAblation } from "../results.ts";
import type { Run, RunningTier } from "../rig.ts";
import { countCases } from "../selection.ts";
import { insist, toWarmUp } from "../stage/insistence.ts";
import { betweenCasesMs, Player } from "../stage/player.ts";
import { Stage } from "../stage/stage.ts";
import { arms } from "./arms.ts";

/**
 * Makes each call twice, with a draft stage and without, each first by turns. The two sides are different
 * documents: in one, the second would find the first's answer as a draft, and its logits kept.
 */
class PairingPool implements Pool {
  readonly pairs: SpeedAblation["pairs"] = [];
  file = "";
  fault: unknown;
  readonly #tier: RunningTier;
  readonly #without: Partial<GenerateRequest>;

  constructor(tier: RunningTier, without: Partial<GenerateRequest>) {
    this.#tier = tier;
    this.#without = without;
  }

  async generate(request: GenerateRequest, signal: AbortSignal): Promise<Generated> {
    const requests = {
      on: request,
      off: { ...request, ...this.#without, document: `${request.document} off` },
    };
    const order = this.pairs.length % 2 === 0 ? (["on", "off"] as const) : (["off", "on"] as const);
    const made = {} as Record<"on" | "off", Generated>;
    try {
      for (const side of order) {
        await insist(this.#tier.pool, toWarmUp(requests[side]), signal);
        made[side] = await insist(this.#tier.pool, requests[side], signal);
      }
    } catch (error) {
      this.fault ??= error;
      throw error;
    }
    const { on, off } = made;
    if (request.stop.maxTokens > 0)
      this.pairs.push({ file: this.file, on: on.call, off: off.call, sameText: on.text === off.text });
    return on;
  }

  async status(): Promise<TierStatus> {
    return { state: "ready", model: this.#tier.facts };
  }
}

/** The lookup on every call that the cascade makes to the small tier, and the handoff on those that it escalates. */
export async function ablateDrafts(run: Run, stretches: Stretch[]): Promise<SpeedAblation[]> {
  const small = new PairingPool(run.tiers.small, { drafts: false });
  const large = new PairingPool(run.tiers.large, { handoff: undefined });
  const stage = new Stage(run.rig);
  const player = new Player(run, stage, { small, large }, arms.gain);
  const step = run.track("drafts", countCases(stretches));
  try {
    for (const stretch of stretches) {
      const caller = stage.enter(stretch);
      for (const pool of [small, large]) pool.file = fileOf(stretch);
      for (const place of stretch.cases) {
        await player.ask(stretch, caller, place, betweenCasesMs);
        step();
      }
    }
  } finally {
    player.close();
  }
  return [
    { name: "lookup", pairs: small.pairs },
    { name: "handoff", pairs: large.pairs },
  ];
}
