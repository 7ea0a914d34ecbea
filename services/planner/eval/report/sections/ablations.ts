import type { AccuracyAblation, SpeedAblation } from "../../results.ts";
import { formatNumber } from "../numbers.ts";
import type { Report } from "../report.ts";
import { armNames, cell, type Section, tabulate } from "./section.ts";

const switchNames: Record<AccuracyAblation["name"] | SpeedAblation["name"], string> = {
  healing: "Token healing",
  retrieval: "Retrieval",
  "second-search": "Second search",
  layout: "Anchored layout",
  "sure-start": "Sure start",
  lookup: "Looked-up drafts",
  handoff: "Handoff",
};

export function ablationSections({ accuracyAblations, speedAblations }: Report): Section[] {
  return [
    ...tabulate(
      "What each part adds",
      "The same cases with one part on and off. On and Off are exact match; the last three columns are on less off. " +
        "For retrieval each case gets fresh snippets, as after an idle refresh; steady typing keeps older ones.",
      accuracyAblations,
      [
        ["Part", ({ name, subset }) => switchNames[name] + (subset === "all" ? "" : ", cross-file cases")],
        ["Arm", ({ arm }) => armNames[arm]],
        ["Cases", ({ cases }) => formatNumber(cases, "count")],
        ["On", (row) => cell(row.exactMatchOn, "share")],
        ["Off", (row) => cell(row.exactMatchOff, "share")],
        ["Exact match", (row) => cell(row.exactMatchGain, "points")],
        ["Wrong shown", (row) => cell(row.wrongShownGain, "points")],
        ["Characters saved", (row) => cell(row.savedCharsGain, "points")],
      ],
    ),
    ...tabulate(
      "What each draft stage saves",
      "The same calls, made with the stage and without. Passes and time are a call's mean, for decoding alone.",
      speedAblations,
      [
        ["Stage", ({ name }) => switchNames[name]],
        ["Calls", ({ calls }) => formatNumber(calls, "count")],
        [
          "Passes off, on",
          (row) => [row.passesOff, row.passesOn].map(({ value }) => formatNumber(value, "mean")).join(", "),
        ],
        ["Change in passes", (row) => cell(row.passesChange, "change")],
        [
          "Time off, on",
          (row) => [row.decodeMsOff, row.decodeMsOn].map(({ value }) => formatNumber(value, "ms")).join(", "),
        ],
        ["Change in time", (row) => cell(row.decodeMsChange, "change")],
        ["Same text", (row) => cell(row.sameText, "share")],
      ],
    ),
  ];
}
