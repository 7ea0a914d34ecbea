import type { RowName } from "../../statistics/arms.ts";
import type { Estimate } from "../../statistics/bootstrap.ts";
import type { Goal } from "../goals.ts";
import type { Unit } from "../numbers.ts";

export type Cell = string | { estimate: Estimate; unit: Unit } | { verdict: Goal["verdict"] };

/** What the page and the text both show. All its strings are plain text, and a row's first cell names it. */
export type Section = { title: string; note: string; header: string[]; rows: Cell[][] };

export type Columns<Row> = [title: string, read: (row: Row) => Cell][];

export const cell = (estimate: Estimate, unit: Unit): Cell => ({ estimate, unit });

const isUnknown = (item: Cell): boolean =>
  typeof item === "object" && "estimate" in item && item.estimate.value === null;

/** Leaves out a column with no figure in it, and a section with no row. */
export function tabulate<Row>(title: string, note: string, rows: Row[], columns: Columns<Row>): Section[] {
  if (rows.length === 0) return [];
  const kept = columns.filter(([, read]) => !rows.map(read).every(isUnknown));
  const header = kept.map(([name]) => name);
  return [{ title, note, header, rows: rows.map((row) => kept.map(([, read]) => read(row))) }];
}

export const armNames: Record<RowName, string> = {
  small: "Small only",
  large: "Large only",
  "large-two-tries": "Large, with a second try",
  confidence: "Confidence cascade",
  "random-as-confidence": "Random, at confidence's share",
  gain: "Gain cascade",
  "random-as-gain": "Random, at gain's share",
  full: "Full cascade",
};
