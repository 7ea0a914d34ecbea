export type Spread = { count: number; mean: number; p50: number; p95: number; max: number };

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** By nearest rank, so it is always a value that was measured. */
export function percentile(values: readonly number[], percent: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100) - 1)] ?? Number.NaN;
}

/** With no values every figure is NaN, which JSON writes as null. */
export function spread(values: readonly number[]): Spread {
  return {
    count: values.length,
    mean: mean(values),
    p50: percentile(values, 50),
    p95: percentile(values, 95),
    max: percentile(values, 100),
  };
}

/** The mean of paired differences with its 95% interval, by the normal approximation. */
export function pairedInterval(differences: readonly number[]): { mean: number; low: number; high: number } {
  const centre = mean(differences);
  const variance = sum(differences.map((value) => (value - centre) ** 2)) / (differences.length - 1);
  const margin = 1.96 * Math.sqrt(variance / differences.length);
  return { mean: centre, low: centre - margin, high: centre + margin };
}
