import { formatNumber } from "../numbers.ts";
import type { Report } from "../report.ts";
import { armNames, cell, type Section, tabulate } from "./section.ts";

export function typingSections({ replays, method }: Report): Section[] {
  const latency = (state: "warm" | "cold", note: string): Section[] =>
    tabulate(
      `Typing: ${state} latency`,
      `${note} The network is assumed, not measured: ${method.assumedNetworkMs} ms for each large call.`,
      replays.map((replay) => ({ arm: replay.arm, ...replay[state] })).filter(({ requests }) => requests > 0),
      [
        ["Arm", ({ arm }) => armNames[arm]],
        ["Requests", ({ requests }) => formatNumber(requests, "count")],
        ["Mean", ({ measured }) => cell(measured.meanMs, "ms")],
        ["p95", ({ measured }) => cell(measured.p95Ms, "ms")],
        ["Mean against large", ({ measured }) => cell(measured.meanChange, "change")],
        ["Mean, with network", ({ withNetwork }) => cell(withNetwork.meanMs, "ms")],
        ["p95, with network", ({ withNetwork }) => cell(withNetwork.p95Ms, "ms")],
        ["Against large, with network", ({ withNetwork }) => cell(withNetwork.meanChange, "change")],
      ],
    );
  return [
    ...latency(
      "warm",
      "Every request of a typing replay but the first at each place, remainders included. " +
        "Where the first ran out of time, those that finish reading its prompt are left out.",
    ),
    ...latency("cold", "The first request at each place."),
    ...tabulate(
      "Typing: large calls",
      "Large calls include those after a rejection, and warm-ups. They are set against the calls that large only " +
        "made for requests on the same typing, without its own warm-ups.",
      replays,
      [
        ["Arm", ({ arm }) => armNames[arm]],
        ["Large calls", ({ largeCalls }) => formatNumber(largeCalls, "count")],
        ["Of which warm-ups", ({ warmUps }) => formatNumber(warmUps, "count")],
        ["Of large only's", (row) => cell(row.largeCallsRatio, "share")],
        ["Of requests that needed a model", (row) => cell(row.largeCallsShare, "share")],
        ["Typing saved", (row) => cell(row.typingSaved, "share")],
      ],
    ),
  ];
}
