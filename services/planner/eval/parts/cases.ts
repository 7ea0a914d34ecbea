import type { Stretch } from "../case.ts";
import type { AccuracyAblation, Results } from "../results.ts";
import type { Run } from "../rig.ts";
import { countCases } from "../selection.ts";
import { play } from "../stage/play.ts";
import type { Variant } from "../stage/player.ts";
import { armNames, arms } from "./arms.ts";

const sweptDials = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1];

const switchedOff = {
  "second-search": { routing: { policy: "gain", secondSearch: false } },
  "sure-start": { routing: { policy: "gain", sureStart: false } },
} satisfies Partial<Record<AccuracyAblation["name"], Variant>>;

type Outcome = Pick<Results, "cases" | "sweep" | "accuracyAblations" | "skipped">;

/**
 * Every arm on every case. The sweep and two ablations ride along, as nearly all their calls are some arm's too.
 * An interrupted run returns the cases that it finished.
 */
export async function playCases(run: Run, stretches: Stretch[]): Promise<Outcome> {
  const sweep: Results["sweep"] = (["gain", "confidence"] as const).flatMap((arm) =>
    sweptDials.map((dial) => ({ arm, dial, cases: [] })),
  );
  const accuracyAblations = Object.keys(switchedOff).map(
    (name): AccuracyAblation => ({ name: name as keyof typeof switchedOff, arm: "gain", cases: [] }),
  );
  const variants: Record<string, Variant> = { ...arms, ...switchedOff };
  for (const { arm, dial } of sweep) variants[`${arm} ${dial}`] = { routing: { policy: arm, dial } };
  const outcome: Outcome = { cases: [], sweep, accuracyAblations, skipped: [] };

  try {
    for await (const { facts, by } of play(run, { task: "cases", stretches, variants })) {
      const trialOf = (name: string) => (by[name] as NonNullable<(typeof by)[string]>).trial;
      outcome.cases.push({ ...facts, arms: Object.fromEntries(armNames.map((arm) => [arm, trialOf(arm)])) });
      for (const { arm, dial, cases } of sweep)
        cases.push({ id: facts.id, first: trialOf(`${arm} ${dial}`).first });
      for (const { name, arm, cases } of accuracyAblations)
        cases.push({ ...facts, on: trialOf(arm).first, off: trialOf(name).first });
    }
  } catch (error) {
    if (!run.signal.aborted || outcome.cases.length === 0) throw error;
    const reason = `the run was interrupted after ${outcome.cases.length} of ${countCases(stretches)} cases.`;
    outcome.skipped.push({ part: "remaining cases", reason });
  }
  return outcome;
}
