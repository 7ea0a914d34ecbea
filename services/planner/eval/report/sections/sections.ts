import type { ModelFacts } from "#proto/pool";
import { counted, formatNumber } from "../numbers.ts";
import type { Report } from "../report.ts";
import { ablationSections } from "./ablations.ts";
import {
  armSections,
  breakdownSections,
  differenceSections,
  publicSections,
  sweepSections,
} from "./accuracy.ts";
import { cell, type Section, tabulate } from "./section.ts";
import { typingSections } from "./typing.ts";

export const question = "Is the cascade worth it on this code?";

function goalSections({ goals }: Report): Section[] {
  const told = (excludes: boolean | null): string => (excludes === null ? "n/a" : excludes ? "yes" : "no");
  return tabulate(
    "Goals",
    "Judged by the point estimate. First tries are the gain cascade's; two tries and typing are the full cascade's.",
    goals,
    [
      ["Measure", ({ measure }) => measure],
      ["Goal", ({ needs, bound, unit }) => `${needs} ${formatNumber(bound, unit)}`],
      ["Result", ({ estimate, unit }) => cell(estimate, unit)],
      ["Verdict", ({ verdict }) => ({ verdict })],
      ["Excludes no difference", ({ excludesNoDifference }) => told(excludesNoDifference)],
    ],
  );
}

function setupSections({ setup, method }: Report): Section[] {
  const model = ({ name, device, threads, promptTokens }: ModelFacts): string =>
    `${name} on ${device}, ${counted(threads, "thread")}, prompts of up to ${counted(promptTokens, "token")}`;
  const { fittedOn } = setup;
  const rows: [string, string][] = [
    ["Small model", model(setup.small)],
    ["Large model", model(setup.large)],
    ["Repositories", setup.repositories.join(", ") || "none"],
    [
      "Routing table",
      fittedOn ? `${counted(fittedOn.cases, "case")} of ${fittedOn.repositories.join(", ")}` : "none",
    ],
    ["Dial", String(setup.dial)],
    ["Seed", String(setup.seed)],
    ["Machine", setup.machine],
    ["Run", `Tandem ${setup.tandem}, ${setup.date}, ${counted(Math.round(setup.minutes), "minute")}`],
  ];
  return tabulate(
    "Setup",
    `Ranges are ${method.confidence * 100}% intervals, from ${counted(method.resamples, "resample")} of whole files. ` +
      "They run narrow where there are few files.",
    rows,
    [
      ["Item", ([item]) => item],
      ["Value", ([, value]) => value],
    ],
  );
}

export function listSections(report: Report): Section[] {
  return [
    goalSections,
    armSections,
    differenceSections,
    breakdownSections,
    sweepSections,
    ablationSections,
    typingSections,
    publicSections,
    setupSections,
  ].flatMap((sections) => sections(report));
}
