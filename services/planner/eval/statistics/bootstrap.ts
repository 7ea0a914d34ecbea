import { seededRandom } from "../../bench/workload/random.ts";

/** A figure and its 95% interval. Null where it cannot be had: no data, or for the interval a single file. */
export type Estimate = { value: number | null; low: number | null; high: number | null };

export const unknown: Estimate = { value: null, low: null, high: null };

/** A number read from each item. Its total over a sample is what the statistics are made of. */
export type Column<T> = (item: T) => number | boolean | undefined;
export type Totals<T> = (column: Column<T>) => number;

export type Bootstrap<T> = {
  files: number;
  /** Totals are cached by column, so `statistic` should not make new columns each time it is called. */
  estimate(statistic: (total: Totals<T>) => number): Estimate;
  /** The total of `column` over that of `per`. */
  ratio(column: Column<T>, per?: Column<T>): Estimate;
  /** By nearest rank, over the items for which `column` is defined. */
  percentile(column: (item: T) => number | undefined, percent: number): Estimate;
};

export const resamples = 2000;
export const one = (): number => 1;

/** How often each file is drawn in each resample. */
function drawWeights(files: number, seed: number): Uint16Array[] {
  const random = seededRandom(seed, "bootstrap");
  return Array.from({ length: files < 2 ? 0 : resamples }, () => {
    const weights = new Uint16Array(files);
    for (let draw = 0; draw < files; draw++) {
      const file = random(files);
      weights[file] = (weights[file] ?? 0) + 1;
    }
    return weights;
  });
}

/**
 * A percentile bootstrap that draws whole files, since the cases of one file rise and fall together. Every
 * statistic sees the same resamples, so a difference within one statistic is paired.
 */
export function createBootstrap<T>(
  items: readonly T[],
  fileOf: (item: T) => string,
  seed: number,
): Bootstrap<T> {
  const names = [...new Set(items.map(fileOf))].sort();
  const indexes = new Map(names.map((name, index) => [name, index]));
  const placed = items.map((item) => ({ item, file: indexes.get(fileOf(item)) ?? 0 }));
  const draws = drawWeights(names.length, seed);

  function overDraws(statistic: (weights: Uint16Array) => number): Estimate {
    const value = statistic(new Uint16Array(names.length).fill(1));
    if (!Number.isFinite(value)) return unknown;
    const sorted = new Float64Array(draws.map(statistic).filter((drawn) => !Number.isNaN(drawn))).sort();
    const atRank = (percent: number): number =>
      sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? Number.NaN;
    const [low, high] = [atRank(2.5), atRank(97.5)];
    return Number.isFinite(low) && Number.isFinite(high) ? { value, low, high } : { ...unknown, value };
  }

  const sums = new WeakMap<Column<T>, Float64Array>();
  function total(column: Column<T>, weights: Uint16Array): number {
    let byFile = sums.get(column);
    if (!byFile) {
      byFile = new Float64Array(names.length);
      for (const { item, file } of placed) byFile[file] = (byFile[file] ?? 0) + Number(column(item) ?? 0);
      sums.set(column, byFile);
    }
    let sum = 0;
    for (let file = 0; file < byFile.length; file++) sum += (byFile[file] ?? 0) * (weights[file] ?? 0);
    return sum;
  }

  const estimate: Bootstrap<T>["estimate"] = (statistic) =>
    overDraws((weights) => statistic((column) => total(column, weights)));

  return {
    files: names.length,
    estimate,
    ratio: (column, per = one) => estimate((total) => total(column) / total(per)),
    percentile(column, percent) {
      const sorted = placed
        .map(({ item, file }) => ({ value: column(item) ?? Number.NaN, file }))
        .filter(({ value }) => !Number.isNaN(value))
        .sort((a, b) => a.value - b.value);
      const isCounted: Column<T> = (item) => column(item) !== undefined;
      return overDraws((weights) => {
        let rank = Math.ceil((percent * total(isCounted, weights)) / 100);
        if (rank === 0) return Number.NaN;
        for (const { value, file } of sorted) {
          rank -= weights[file] ?? 0;
          if (rank <= 0) return value;
        }
        return Number.NaN;
      });
    },
  };
}
