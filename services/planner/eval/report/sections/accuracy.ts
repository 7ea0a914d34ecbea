import type { ArmFigures, RowName } from "../../statistics/arms.ts";
import { type Estimate, unknown } from "../../statistics/bootstrap.ts";
import { counted, formatNumber, type Unit } from "../numbers.ts";
import type { Group, Report } from "../report.ts";
import { armNames, type Columns, cell, type Section, tabulate } from "./section.ts";

const armColumn: Columns<ArmFigures> = [["Arm", ({ arm }) => armNames[arm]]];
const quality: Columns<ArmFigures> = [
  ["Exact match", (row) => cell(row.exactMatch, "share")],
  ["Within two tries", (row) => cell(row.withinTwoTries, "share")],
  ["pass@1", (row) => cell(row.passAt1, "share")],
  ["Edit similarity", (row) => cell(row.editSimilarity, "share")],
  ["Wrong shown", (row) => cell(row.wrongShown, "share")],
  ["Characters saved", (row) => cell(row.savedChars, "share")],
];
const largeCalls: Columns<ArmFigures> = [["Large calls", (row) => cell(row.largeCalls, "share")]];

const sizeOf = ({ cases, files }: Group): string => `${counted(cases, "case")} in ${counted(files, "file")}.`;

export function armSections({ overall, method }: Report): Section[] {
  return [
    ...tabulate(
      "Quality",
      `${sizeOf(overall)} Figures are of the first suggestion, and showing nothing is a miss. The second try follows ` +
        "typing through the first character that the first missed. Random routing is the exact expectation of a mix of " +
        "small only and large only. Like them it has no second search, no choice between two answers and no silence, " +
        "so the cascade's lead over it is not from routing alone.",
      overall.arms,
      [...armColumn, ...quality],
    ),
    ...tabulate(
      "Cost",
      "Calls are counted for each case. Model time is the first try's mean prefill and decode, as timed when each call " +
        "was first made. It flatters the cascades, whose large calls find the cache that large only has kept warm: " +
        `compare latency in typing. The network is assumed, not measured: ${method.assumedNetworkMs} ms for each large call.`,
      overall.arms,
      [
        ...armColumn,
        ...largeCalls,
        ["Over both tries", (row) => cell(row.largeCallsInTwoTries, "share")],
        ["Model time", (row) => cell(row.modelMs, "ms")],
        ["With assumed network", (row) => cell(row.modelMsWithNetwork, "ms")],
      ],
    ),
  ];
}

export function differenceSections({ overall: { differences } }: Report): Section[] {
  type Row = [comparison: string, measure: string, Estimate, Unit];
  const ofPolicy = (arm: "gain" | "confidence"): Row[] => [
    [`${armNames[arm]} against large only`, "Exact match", differences[arm].exactMatchOverLarge, "points"],
    [`${armNames[arm]} against large only`, "Wrong shown", differences[arm].wrongShownChange, "change"],
    [`${armNames[arm]} against random`, "Exact match", differences[arm].exactMatchOverRandom, "points"],
  ];
  const rows: Row[] = [
    ["Large only against small only", "Exact match", differences.largeOverSmall, "points"],
    ...ofPolicy("confidence"),
    ...ofPolicy("gain"),
    [
      "Full cascade against large only's one try",
      "Within two tries",
      differences.twoTriesOverLargeOne,
      "points",
    ],
    [
      "Full cascade against large only's two tries",
      "Within two tries",
      differences.twoTriesOverLargeTwo,
      "points",
    ],
  ];
  return tabulate(
    "Paired differences",
    "Both sides are taken on the same cases, so these intervals are the ones to compare arms by.",
    rows.filter(([, , estimate]) => estimate.value !== null),
    [
      ["Comparison", ([comparison]) => comparison],
      ["Measure", ([, measure]) => measure],
      ["Difference", ([, , estimate, unit]) => cell(estimate, unit)],
    ],
  );
}

export function breakdownSections({ byKind, byRepository }: Report): Section[] {
  const of = (name: RowName, field: Exclude<keyof ArmFigures, "arm" | "cases">) => (group: Group) =>
    cell(group.arms.find(({ arm }) => arm === name)?.[field] ?? unknown, "share");
  const columns = (title: string): Columns<Group> => [
    [title, ({ name }) => name],
    ["Cases", ({ cases }) => formatNumber(cases, "count")],
    ["Small", of("small", "exactMatch")],
    ["Large", of("large", "exactMatch")],
    ["Confidence", of("confidence", "exactMatch")],
    ["Gain", of("gain", "exactMatch")],
    ["Gain's large calls", of("gain", "largeCalls")],
    ["Full, two tries", of("full", "withinTwoTries")],
  ];
  const overlap =
    "A cross-file case, whose target uses a name from another file, also counts under its kind.";
  return [
    ...tabulate("By kind of case", `Exact match. ${overlap}`, byKind, columns("Kind")),
    ...tabulate(
      "By repository",
      "Exact match. The JSON report has every figure for each repository and kind.",
      byRepository.length > 1 ? byRepository : [],
      columns("Repository"),
    ),
  ];
}

export function sweepSections({ sweep }: Report): Section[] {
  return tabulate("The dial", "First tries at each setting.", sweep, [
    ["Policy", ({ arm }) => armNames[arm]],
    ["Dial", ({ dial }) => dial.toFixed(2)],
    ["Cases", ({ cases }) => formatNumber(cases, "count")],
    ["Large calls", (row) => cell(row.largeCalls, "share")],
    ["Exact match", (row) => cell(row.exactMatch, "share")],
    ["Wrong shown", (row) => cell(row.wrongShown, "share")],
  ]);
}

export function publicSections({ publicSets }: Report): Section[] {
  return publicSets.flatMap((set) =>
    tabulate(
      `Public set: ${set.name}`,
      `${sizeOf(set)} They are served as an editor's requests, with any related code that the set gives, so the ` +
        "figures are not comparable with published scores.",
      set.arms,
      [...armColumn, ...quality, ...largeCalls],
    ),
  );
}
