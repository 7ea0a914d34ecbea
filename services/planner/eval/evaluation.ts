import { availableParallelism, cpus, totalmem } from "node:os";
import type { Routing } from "#proto/routing";
import type { Repository } from "./cases/repository.ts";
import { type Fit, fitRouting } from "./fitting.ts";
import type { RunFolder } from "./folder/folder.ts";
import { listParts } from "./parts/parts.ts";
import { playParts } from "./parts/sequence.ts";
import { trackProgress } from "./progress.ts";
import { renderHtml } from "./report/html.ts";
import { summarise } from "./report/report.ts";
import type { Results } from "./results.ts";
import type { Layout, Rig, Run } from "./rig.ts";
import { openTiers } from "./tiers.ts";
import { cutWorkload, type Options } from "./workload.ts";

export type Evaluation = {
  rig: Rig;
  folder: RunFolder;
  repositories: Repository[];
  routing: Routing;
  layout: Layout;
  options: Options;
  say(line: string): void;
  signal: AbortSignal;
};

export type Findings = { fit?: Fit | undefined; report?: ReturnType<typeof summarise> | undefined };

function describeMachine(): string {
  const cpu = cpus()[0]?.model.trim() || "an unnamed processor";
  return `${cpu}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
}

function describeSetup(
  { rig, folder, repositories, options }: Evaluation,
  { tiers, routing }: Run,
): Results["setup"] {
  return {
    tandem: rig.version,
    date: new Date().toISOString().slice(0, 10),
    machine: describeMachine(),
    small: tiers.small.facts,
    large: tiers.large.facts,
    dial: routing.dial,
    seed: options.seed,
    fittedOn: routing.table?.fittedOn,
    split: options.mode === "split",
    repositories: repositories.map(({ name }) => name),
    minutes: folder.minutes,
  };
}

function warnOfOverlap({ repositories, say }: Evaluation, { table }: Routing): void {
  const both = repositories
    .map(({ name }) => name)
    .filter((name) => table?.fittedOn.repositories.includes(name));
  if (both.length === 0) return;
  say(
    `warning: The routing table was fitted on ${both.join(", ")}, so this test may flatter it. ` +
      "--split fits and tests on different files.",
  );
}

/** Fits, tests or both. The folder holds the reports as they stand after each part. */
export async function evaluate(evaluation: Evaluation): Promise<Findings> {
  const { rig, folder, options, say, signal } = evaluation;
  const workload = await cutWorkload(evaluation.repositories, options);
  signal.throwIfAborted();
  let open = await openTiers(rig, folder, evaluation.layout);
  try {
    const { tiers } = open;
    const models = { small: tiers.small.facts.name, large: tiers.large.facts.name };
    const routing = {
      ...evaluation.routing,
      table: evaluation.routing.table ?? rig.findShippedTable(models),
    };
    const run: Run = { rig, tiers, journal: folder.journal, routing, track: trackProgress(say), signal };

    const findings: Findings = {};
    if (options.mode === "test") warnOfOverlap(evaluation, routing);
    else {
      findings.fit = await fitRouting(run, workload.fit, folder);
      routing.table = findings.fit.table;
      say(`Fitted ${findings.fit.tablePath} on ${routing.table.fittedOn.cases} cases.`);
      if (options.mode === "fit" || signal.aborted) return findings;
    }

    async function* eachLayout(): AsyncGenerator<{ layout: Layout; run: Run }> {
      yield { layout: open.layout, run };
      await open.close();
      open = await openTiers(rig, folder, open.layout === "plain" ? "anchored" : "plain");
      yield { layout: open.layout, run: { ...run, tiers: open.tiers } };
    }
    for await (const observed of playParts(
      run,
      listParts(run, workload, options, eachLayout),
      options,
      say,
    )) {
      const results: Results = { setup: describeSetup(evaluation, run), ...observed };
      folder.write("results.json", `${JSON.stringify({ version: 1, ...results })}\n`);
      findings.report = summarise(results);
      folder.write("report.json", `${JSON.stringify(findings.report, null, 2)}\n`);
      folder.write("report.html", renderHtml(findings.report));
    }
    return findings;
  } finally {
    await open.close();
  }
}
