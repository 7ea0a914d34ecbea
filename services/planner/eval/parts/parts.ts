import type { Stretch } from "../case.ts";
import type { Results } from "../results.ts";
import type { Layout, Run } from "../rig.ts";
import type { Options, Workload } from "../workload.ts";
import { ablateHealing, ablateLayout, ablateRetrieval } from "./ablations.ts";
import { playCases } from "./cases.ts";
import { ablateDrafts } from "./drafts.ts";
import type { PartName } from "./names.ts";
import { playPublicSet } from "./public.ts";
import { replayTyping } from "./replays.ts";

export type Outcome = Partial<Omit<Results, "setup">>;

/** `inputs` is all that it reads besides the run. With an `obstacle`, it cannot be run, for that reason. */
export type Part = {
  name: PartName;
  inputs: unknown;
  obstacle?: string | undefined;
  play(): Promise<Outcome>;
};

const noRepository = "no repository was given.";

export function listParts(
  run: Run,
  workload: Workload,
  { seed, runPrograms }: Options,
  eachLayout: () => AsyncIterable<{ layout: Layout; run: Run }>,
): Part[] {
  const on = (
    name: PartName,
    stretches: Stretch[],
    play: (stretches: Stretch[]) => Promise<Outcome>,
  ): Part => ({
    name,
    inputs: stretches,
    obstacle: workload.cases.length === 0 ? noRepository : undefined,
    play: () => play(stretches),
  });
  const unless = (obstacle: string | false, part: Part): Part => ({
    ...part,
    obstacle: part.obstacle ?? (obstacle || undefined),
  });
  const { cases, typed, ablated, crossFile, publicSets } = workload;
  const marked = (["large", "small"] as const).find((tier) => run.tiers[tier].facts.family !== "none");

  return [
    on("cases", cases, (all) => playCases(run, all)),
    on("replays", typed, async (all) => ({ replays: await replayTyping(run, all, seed) })),
    on("drafts", ablated, async (all) => ({ speedAblations: await ablateDrafts(run, all) })),
    on("healing", ablated, async (all) => ({ accuracyAblations: await ablateHealing(run, all) })),
    unless(
      crossFile.length === 0 && "no line of these repositories uses a name from another file.",
      on("retrieval", crossFile, async (all) => ({ accuracyAblations: await ablateRetrieval(run, all) })),
    ),
    ...publicSets.map(
      (set): Part => ({
        name: "public",
        inputs: { set, runPrograms },
        play: async () => ({ publicSets: [await playPublicSet(run, set, runPrograms)] }),
      }),
    ),
    unless(
      !marked && "neither model has fill-in-the-middle markers, so both layouts give the same prompt.",
      on("layout", ablated, async (all) => ({
        accuracyAblations: await ablateLayout(eachLayout(), marked ?? "large", all),
      })),
    ),
  ];
}
