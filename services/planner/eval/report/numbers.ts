import { figure } from "../../bench/report/table.ts";
import type { Estimate } from "../statistics/bootstrap.ts";

/** `points` is a difference between shares, and `change` a relative one. */
export type Unit = "share" | "points" | "change" | "ms" | "mean" | "count";

const styles: Record<Unit, { scale: number; decimals: number; signed: boolean; suffix: string }> = {
  share: { scale: 100, decimals: 1, signed: false, suffix: "%" },
  points: { scale: 100, decimals: 1, signed: true, suffix: " points" },
  change: { scale: 100, decimals: 1, signed: true, suffix: "%" },
  ms: { scale: 1, decimals: 0, signed: false, suffix: " ms" },
  mean: { scale: 1, decimals: 1, signed: false, suffix: "" },
  count: { scale: 1, decimals: 0, signed: false, suffix: "" },
};

function digits(value: number, unit: Unit): string {
  const { scale, decimals, signed } = styles[unit];
  const size = figure(Math.abs(value) * scale, decimals);
  if (!/[1-9]/.test(size)) return size;
  return (value < 0 ? "−" : signed ? "+" : "") + size;
}

export const formatNumber = (value: number | null, unit: Unit): string =>
  value === null ? "n/a" : digits(value, unit) + styles[unit].suffix;

export function formatInterval({ low, high }: Estimate, unit: Unit): string | undefined {
  return low === null || high === null ? undefined : `${digits(low, unit)} to ${digits(high, unit)}`;
}

export function formatEstimate(estimate: Estimate, unit: Unit): string {
  const interval = formatInterval(estimate, unit);
  return formatNumber(estimate.value, unit) + (interval ? ` (${interval})` : "");
}

export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
