import type { Tier } from "#proto/completion";
import type { Stretch } from "../case.ts";
import type { AccuracyAblation, Attempt, CaseFacts } from "../results.ts";
import type { Layout, Run } from "../rig.ts";
import { type Played, play } from "../stage/play.ts";

async function collect<Name extends string>(playing: AsyncIterable<Played<Name>>): Promise<Played<Name>[]> {
  const played: Played<Name>[] = [];
  for await (const one of playing) played.push(one);
  return played;
}

function pair<Name extends string>(played: Played<Name>[], on: Name, off: Name): AccuracyAblation["cases"] {
  return played.map(({ facts, by }) => ({ ...facts, on: by[on].trial.first, off: by[off].trial.first }));
}

export async function ablateHealing(run: Run, stretches: Stretch[]): Promise<AccuracyAblation[]> {
  const variants = { on: { tier: "small" }, off: { tier: "small", routing: { healing: false } } } as const;
  const played = await collect(play(run, { task: "healing", stretches, variants }));
  return [{ name: "healing", arm: "small", cases: pair(played, "on", "off") }];
}

/** The small arm rides along, as the cascade makes its calls anyway. */
export async function ablateRetrieval(run: Run, stretches: Stretch[]): Promise<AccuracyAblation[]> {
  const variants = {
    gain: { routing: { policy: "gain" } },
    small: { tier: "small" },
    gainWithout: { routing: { policy: "gain", retrieval: false }, cache: "without" },
    smallWithout: { tier: "small", routing: { retrieval: false }, cache: "without" },
  } as const;
  const played = await collect(play(run, { task: "retrieval", stretches, variants, freshSnippets: true }));
  return [
    { name: "retrieval", arm: "gain", cases: pair(played, "gain", "gainWithout") },
    { name: "retrieval", arm: "small", cases: pair(played, "small", "smallWithout") },
  ];
}

/** `runs` gives the run under each layout, one after the other: a tier holds one layout for its life. */
export async function ablateLayout(
  runs: AsyncIterable<{ layout: Layout; run: Run }>,
  tier: Tier,
  stretches: Stretch[],
): Promise<AccuracyAblation[]> {
  const cases = new Map<string, CaseFacts & Partial<Record<"on" | "off", Attempt>>>();
  for await (const { layout, run } of runs) {
    const variants = { only: { tier } };
    for await (const { facts, by } of play(run, { task: `${layout} layout`, stretches, variants })) {
      const side = layout === "anchored" ? "on" : "off";
      cases.set(facts.id, { ...facts, ...cases.get(facts.id), [side]: by.only.trial.first });
    }
  }
  const paired = [...cases.values()].flatMap(({ on, off, ...facts }) =>
    on && off ? [{ ...facts, on, off }] : [],
  );
  return [{ name: "layout", arm: tier, cases: paired }];
}
