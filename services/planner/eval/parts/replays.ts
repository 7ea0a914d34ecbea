import type { Tier } from "#proto/completion";
import { TandemError } from "#proto/errors";
import type { Pool } from "#proto/pool";
import { fileOf, requestAt } from "../attempt.ts";
import type { Stretch } from "../case.ts";
import type { Replay } from "../results.ts";
import type { Run, ServedRouter } from "../rig.ts";
import { ReplayClock } from "../stage/clocks.ts";
import { Stage } from "../stage/stage.ts";
import { scriptOf, typeOut } from "./developer.ts";

type Tally = Record<Tier, number> & { lost?: Tier };
type Typist = { replay: Replay; router: ServedRouter; clock: ReplayClock; calls: Tally };

/** A single tier is a router's only pool, since `overrides.tier` would deny it remainders and warm-ups. */
function createTypist(run: Run, stage: Stage, arm: "small" | "large" | "full"): Typist {
  const calls: Tally = { small: 0, large: 0 };
  const clock = new ReplayClock();
  const counted = (tier: Tier): Pool => ({
    async generate(request, signal) {
      calls[tier]++;
      const result = await clock.attend(run.tiers[tier].pool.generate(request, signal));
      if (result.kind === "refused" && result.reason === "unavailable") calls.lost = tier;
      return result;
    },
    status: () => run.tiers[tier].pool.status(),
  });
  const router = run.rig.createRouter({
    ...(arm === "full" ? { small: counted("small"), large: counted("large") } : { small: counted(arm) }),
    assembler: stage.assembler,
    indexes: stage.indexes,
    routing: { ...run.routing, policy: "gain", table: arm === "full" ? run.routing.table : undefined },
    clock,
  });
  return { replay: { arm, keystrokes: [], warmUps: 0, chars: 0, savedChars: 0 }, router, clock, calls };
}

async function typeStretch(
  run: Run,
  stage: Stage,
  typist: Typist,
  stretch: Stretch,
  seed: number,
): Promise<void> {
  const { replay, router, clock, calls } = typist;
  const script = scriptOf(stretch);
  if (!script) return;
  const caller = stage.enter(stretch);
  await router.prepare(stretch);
  let isBehind = true;

  const savedChars = await typeOut(script.text, seed, {
    async suggest(typed) {
      const request = { ...requestAt(stretch, { ...script, prefix: script.prefix + typed }), caller };
      const [before, startMs] = [{ ...calls }, clock.now()];
      const { text, source, reason } = await router.complete(request, run.signal);
      const ms = clock.now() - startMs;
      run.signal.throwIfAborted();
      if (calls.lost) {
        const message = `The ${calls.lost} tier went down during a replay, whose times would mean nothing.`;
        throw new TandemError("engine-unavailable", message);
      }
      const largeCalls = calls.large - before.large;
      replay.keystrokes.push({
        file: fileOf(stretch),
        cold: typed === "",
        catchingUp: isBehind && typed !== "",
        ms,
        source: source === "small" && replay.arm === "large" ? "large" : source,
        largeCalls,
        modelCalls: largeCalls + calls.small - before.small,
      });
      isBehind &&= reason === "deadline";
      return text;
    },
    async pause(ms) {
      const before = calls.large;
      await clock.pause(ms);
      replay.warmUps += calls.large - before;
    },
  });
  await clock.stop();
  replay.chars += script.text.length;
  replay.savedChars += savedChars;
}

/** Every call is made and timed, under the served deadlines. The arms take turns, so that they share any noise. */
export async function replayTyping(run: Run, stretches: Stretch[], seed: number): Promise<Replay[]> {
  const stage = new Stage(run.rig);
  const typists = (["small", "large", "full"] as const).map((arm) => createTypist(run, stage, arm));
  const step = run.track("replays", stretches.length * typists.length);
  try {
    for (const [index, stretch] of stretches.entries()) {
      for (const typist of index % 2 === 0 ? typists : typists.toReversed()) {
        await typeStretch(run, stage, typist, stretch, seed);
        step();
      }
    }
  } finally {
    for (const { router } of typists) router.close();
  }
  return typists.map(({ replay }) => replay);
}
