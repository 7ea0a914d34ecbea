import type { Usage } from "#proto/admin/usage";
import { formatCompact, formatCount, formatMs, formatShare, shareOf } from "../../parts/format.ts";

/** `colour` is a class. `read` gives null where there is nothing to measure, which is not a zero. */
export type Series = { name: string; colour: string; read(usage: Usage): number | null };

export type Measure = {
  title: string;
  note: string;
  /** Bars are stacked counts, so a day with no usage is 0. In lines it is a gap. */
  kind: "lines" | "bars";
  series: Series[];
  format(value: number | null): string;
  formatTick(value: number): string;
  leastStep: number;
};

type Counts = Usage["outcomes"]["explicit"];

const taken = ({ accepted, partial }: Counts): number => accepted + partial;
export const judged = (counts: Counts): number => taken(counts) + counts.rejected;
export const acceptanceOf = (counts: Counts): number | null => shareOf(taken(counts), judged(counts));
export const largeShareOf = (usage: Usage): number | null => shareOf(usage.largeCalls, usage.requests);

const counts = { kind: "bars", format: formatCount, formatTick: formatCompact, leastStep: 1 } as const;

export const measures: Measure[] = [
  {
    title: "Latency",
    note: "Of the requests that were not cancelled",
    kind: "lines",
    format: formatMs,
    formatTick: formatMs,
    leastStep: 1,
    series: [
      { name: "Median", colour: "indigo", read: ({ latencyMs }) => latencyMs?.p50 ?? null },
      { name: "95th percentile", colour: "amber dashed", read: ({ latencyMs }) => latencyMs?.p95 ?? null },
    ],
  },
  {
    title: "Acceptance",
    note: "Reported by editors, or inferred from typing",
    ...counts,
    series: [
      { name: "Explicit accepts", colour: "teal", read: ({ outcomes }) => taken(outcomes.explicit) },
      { name: "Explicit rejects", colour: "pale-teal", read: ({ outcomes }) => outcomes.explicit.rejected },
      { name: "Inferred accepts", colour: "indigo", read: ({ outcomes }) => taken(outcomes.inferred) },
      { name: "Inferred rejects", colour: "pale-indigo", read: ({ outcomes }) => outcomes.inferred.rejected },
      { name: "Unknown", colour: "grey", read: ({ outcomes }) => outcomes.unknown },
    ],
  },
  {
    title: "Large tier's share",
    note: "As a share of the requests answered",
    kind: "lines",
    format: formatShare,
    formatTick: formatShare,
    leastStep: 0.01,
    series: [
      { name: "Calls made", colour: "indigo", read: largeShareOf },
      {
        name: "Answers shown",
        colour: "teal dashed",
        read: ({ sources, requests }) => shareOf(sources.large, requests),
      },
    ],
  },
  {
    title: "Active users",
    note: "Developers who made a request that day",
    ...counts,
    series: [{ name: "Users", colour: "indigo", read: ({ activeUsers }) => activeUsers }],
  },
];

/** A value for each series. */
export type Point = { day: string; values: (number | null)[] };

export function pointsOf(
  measure: Measure,
  days: string[],
  rows: (Usage & { day?: string | undefined })[],
): Point[] {
  const byDay = new Map(rows.map((row) => [row.day, row]));
  return days.map((day) => {
    const usage = byDay.get(day);
    const absent = measure.kind === "bars" ? 0 : null;
    return { day, values: measure.series.map(({ read }) => (usage ? read(usage) : absent)) };
  });
}
