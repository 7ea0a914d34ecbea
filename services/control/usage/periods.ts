export const dayMs = 86_400_000;

/** In UTC, as 2026-01-31. Such texts sort as their days do. */
export const dayOf = (atMs: number): string => new Date(atMs).toISOString().slice(0, 10);
export const monthOf = (day: string): string => day.slice(0, 7);
/** A day's place in its month's mask. */
export const bitOf = (day: string): number => Number(day.slice(8)) - 1;

export type Range = { from?: string | undefined; to?: string | undefined };

/** The days of a range that have any usage, in the forms that the tables are read by. */
export type Span = {
  days: string[];
  /** The same days in the fewest rows: a month stands for its days when none of them is left out. */
  periods: string[];
  /** For each month, its days as bits. */
  masks: Map<string, number>;
};

export function spanOf(daysOnRecord: string[], { from = "0000", to = "9999-99" }: Range): Span {
  const inRange = (day: string): boolean => day >= from && day <= to;
  const days = daysOnRecord.filter(inRange);
  const brokenMonths = new Set(daysOnRecord.filter((day) => !inRange(day)).map(monthOf));
  const periods = new Set(days.map((day) => (brokenMonths.has(monthOf(day)) ? day : monthOf(day))));
  const masks = new Map<string, number>();
  for (const day of days) masks.set(monthOf(day), (masks.get(monthOf(day)) ?? 0) | (1 << bitOf(day)));
  return { days, periods: [...periods], masks };
}
