import type { Tier } from "#proto/completion";
import type { RoutingSample, RoutingTable } from "#proto/routing";
import { judge } from "./attempt.ts";
import type { Stretch } from "./case.ts";
import { fitTable } from "./fit/fit.ts";
import type { RunFolder } from "./folder/folder.ts";
import type { CaseFacts } from "./results.ts";
import type { Run } from "./rig.ts";
import { type Played, play } from "./stage/play.ts";

/** A line of `samples.jsonl`. It holds no source text. */
export type Sample = CaseFacts & Record<Tier, RoutingSample[Tier] & { wrong: boolean; savedChars: number }>;

export type Fit = { table: RoutingTable; tablePath: string; samplesPath: string };

/** None when a tier was not asked, as inside a word. */
function sampleOf({ facts, case: { target }, by }: Played<"both">): Sample | undefined {
  const [small, large] = (["small", "large"] as const).map((tier) => {
    const candidate = by.both.reply.explanation?.candidates.find((found) => found.tier === tier);
    if (!candidate) return undefined;
    const { right, wrong, savedChars } = judge(candidate.text, target);
    return { signs: candidate.signs, right, wrong, savedChars };
  });
  return small && large && { ...facts, small, large };
}

/** Escalates every case, and fits a table on both tiers' answers. An interrupted run fits on those it finished. */
export async function fitRouting(run: Run, stretches: Stretch[], folder: RunFolder): Promise<Fit> {
  const variants = { both: { routing: { policy: "gain", dial: 1 }, explain: true } } as const;
  const samples: Sample[] = [];
  const writeSamples = (): string =>
    folder.write("samples.jsonl", samples.map((sample) => `${JSON.stringify(sample)}\n`).join(""));
  try {
    for await (const played of play(run, { task: "fitting", stretches, variants })) {
      const sample = sampleOf(played);
      if (sample && samples.push(sample) % 50 === 0) writeSamples();
    }
  } catch (error) {
    if (!run.signal.aborted || samples.length === 0) throw error;
  }
  const samplesPath = writeSamples();
  const table = fitTable(samples, {
    models: { small: run.tiers.small.facts.name, large: run.tiers.large.facts.name },
    repositories: [...new Set(samples.map(({ source }) => source))].sort(),
  });
  return {
    table,
    samplesPath,
    tablePath: folder.write("routing-table.json", `${JSON.stringify(table, null, 2)}\n`),
  };
}
