import { figure, table } from "../report/table.ts";
import type { TenantsReport } from "./bench.ts";
import { mostRatio, type Score } from "./score.ts";

const header = [
  ...["Flood", "Warm requests", "p50", "p95", "Ratio", "Cold p50", "Answered"],
  ...["Flooder's answers", "tokens", "refusals", ""],
];

function row({ flood, warmMs, coldMs, ratio, verdict, flooderPerSecond, answeredShare }: Score): string[] {
  const { alone, beside } = flooderPerSecond;
  const ifFlooded = (...cells: string[]): string[] => (flood === "none" ? cells.map(() => "") : cells);
  return [
    flood,
    ...[warmMs.count, warmMs.p50, warmMs.p95].map((value) => figure(value)),
    ...ifFlooded(figure(ratio, 2)),
    figure(coldMs.p50),
    figure(100 * answeredShare, 0, "%"),
    ...ifFlooded(
      `${figure(beside.answers, 1)} of ${figure(alone.answers, 1)}`,
      `${figure(beside.tokens)} of ${figure(alone.tokens)}`,
      figure(beside.refusals),
      verdict,
    ),
  ];
}

export function tenantsText({ machine, workload, runs }: TenantsReport): string {
  return [
    "# A quiet tenant beside a flood",
    `${machine.cores} cores of ${machine.cpu}, at a load of ${figure(machine.loadAtStart, 1)} before the run. ` +
      `Rounds: ${workload.rounds}, of ${workload.keystrokes} keystrokes with pauses of about ${workload.pauseMs} ms.`,
    `Waits are in ms. The target is a warm p95 of at most ${mostRatio} times that with no flood. ` +
      "The flooder's figures are for a second: beside the typist, of what it got alone.",
    ...runs.flatMap(({ models, typists }) =>
      typists.flatMap(({ tier, scores }) => [
        `## Typing on the ${tier} tier of ${models.map(({ name }) => name).join(" and ")}`,
        table(header, scores.map(row)),
      ]),
    ),
  ].join("\n\n");
}
